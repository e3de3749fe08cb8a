package release

// OwnTerms is the Licence of an author's own release in another benchmark's format.
const OwnTerms = "The annotations are under their author's terms; the videos remain their owners'."

// ProvenanceNote is the Label of the Note that says how an item's label was made.
const ProvenanceNote = "Provenance"
