package publish

import (
	_ "embed"
	"encoding/json"
	"io"

	"github.com/benchcut/benchcut/internal/manifest"
)

const croissantName = "croissant.json"

// croissantContext has the terms that Croissant 1.1 defines, which every such file must repeat.
//
//go:embed croissant-context.json
var croissantContext []byte

// A dataset is a Croissant 1.1 file, with the responsible-AI fields.
type dataset struct {
	Context     json.RawMessage `json:"@context"`
	Type        string          `json:"@type"`
	ConformsTo  string          `json:"conformsTo"`
	Name        text            `json:"name"`
	Description text            `json:"description"`
	Version     text            `json:"version"`
	Date        text            `json:"datePublished"`
	URL         text            `json:"url"`
	License     text            `json:"license"`
	Creators    []agent         `json:"creator"`
	CiteAs      string          `json:"citeAs"`

	Limitations         text     `json:"rai:dataLimitations"`
	Biases              text     `json:"rai:dataBiases"`
	PersonalInformation text     `json:"rai:personalSensitiveInformation"`
	UseCases            text     `json:"rai:dataUseCases"`
	SocialImpact        text     `json:"rai:dataSocialImpact"`
	Synthetic           bool     `json:"rai:hasSyntheticData"`
	DerivedFrom         []origin `json:"prov:wasDerivedFrom"`
	GeneratedBy         origin   `json:"prov:wasGeneratedBy"`

	Files      []fileObject `json:"distribution"`
	RecordSets []recordSet  `json:"recordSet"`
}

type agent struct {
	Type string `json:"@type"`
	Name string `json:"name"`
}

type origin struct {
	Type        string `json:"@type"`
	ID          text   `json:"@id,omitempty"`
	Description text   `json:"description"`
}

// A node is what files, record sets and fields have in common.
type node struct {
	Type        string `json:"@type"`
	ID          string `json:"@id"`
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
}

type fileObject struct {
	node
	URL    string `json:"contentUrl"`
	Format string `json:"encodingFormat"`
	SHA256 string `json:"sha256"`
}

type recordSet struct {
	node
	Fields []field `json:"field"`
}

type field struct {
	node
	DataType string `json:"dataType"`
	IsArray  bool   `json:"isArray,omitempty"`
	Shape    string `json:"arrayShape,omitempty"`
	Source   struct {
		File struct {
			ID string `json:"@id"`
		} `json:"fileObject"`
		Extract struct {
			Column string `json:"column"`
		} `json:"extract"`
	} `json:"source"`
}

func (p *publication) writeCroissant() error {
	a := p.about
	d := dataset{
		Context: croissantContext, Type: "sc:Dataset", ConformsTo: "http://mlcommons.org/croissant/1.1",
		Name: a.Name, Description: a.Description, Version: a.Version, Date: a.Date, URL: a.URL,
		License: a.License, CiteAs: a.citation(),
		Limitations: a.Limitations, Biases: a.Biases, PersonalInformation: a.PersonalInformation,
		UseCases: a.UseCases, SocialImpact: a.SocialImpact, Synthetic: *a.Synthetic,
		GeneratedBy: origin{Type: "prov:Activity", Description: a.Method},
	}
	if !isURL(a.License) {
		d.License = text(spdxURL(a.License))
	}
	for _, c := range a.Creators {
		if family, given, isPerson := c.person(); isPerson {
			d.Creators = append(d.Creators, agent{"sc:Person", given + " " + family})
		} else {
			d.Creators = append(d.Creators, agent{"sc:Organization", string(c.Name)})
		}
	}
	for _, source := range a.Sources {
		from := origin{Type: "prov:Entity", Description: source}
		if isURL(source) {
			from.ID = source
		}
		d.DerivedFrom = append(d.DerivedFrom, from)
	}
	for _, t := range p.tables {
		d.Files = append(d.Files, p.fileObject(t.File(), "application/x-parquet"))
		d.RecordSets = append(d.RecordSets, recordSetOf(t))
	}
	d.Files = append(d.Files, p.fileObject(manifest.LockName, "application/jsonlines"))
	return p.write(croissantName, func(w io.Writer) error {
		out := json.NewEncoder(w)
		out.SetIndent("", "  ")
		return out.Encode(d)
	})
}

func (p *publication) fileObject(name, format string) fileObject {
	file := node{Type: "cr:FileObject", ID: name, Name: name}
	return fileObject{node: file, URL: name, Format: format, SHA256: p.sums[name]}
}

func recordSetOf(t table) recordSet {
	set := recordSet{node: node{Type: "cr:RecordSet", ID: t.name(), Name: t.name()}}
	for _, c := range t.columns {
		f := field{DataType: c.dataType}
		f.node = node{Type: "cr:Field", ID: t.name() + "/" + c.name, Name: c.name, Description: c.meaning}
		if c.list {
			f.IsArray, f.Shape = true, "-1"
		}
		f.Source.File.ID, f.Source.Extract.Column = t.File(), c.name
		set.Fields = append(set.Fields, f)
	}
	return set
}
