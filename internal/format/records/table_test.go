package records

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
)

func TestTable(t *testing.T) {
	for text, want := range map[string]string{
		"id,n\na,1":                      "2:a|1",
		"sep=;\nid;n\na,b;1\n":           "3:a,b|1",
		"n\tnote\tid\r1\t\ta\r":          "2:a|1",
		"id,n,\na,1,\nb\nid,n,\nc,3,,\n": "2:a|1 3:b| 5:c|3",
		"id,n\n5\" tall,1\n":             `2:5" tall|1`,
		"id,n\n\"a\nb\",1\nc,2\n":        "2:a\nb|1 4:c|2",
		"id,n\na,1,5\nb,2\n":             "2:syntax 3:b|2",
		"id,n\na,1\n\"b,2\nc,3\n":        "2:a|1 3:syntax",
		"id,n,ID\na,1,b\n":               "1:header",
		"id,n\na,1\ncaf\xe9,2\n":         "3:encoding",
		" \n":                            "0:header",
	} {
		var got []string
		problem := func(err error) { got = append(got, fmt.Sprint(Finding(err).Line, ":", Finding(err).Rule)) }
		if table, err := Embedded(fstest.MapFS{"t": {Data: []byte(text)}}, "t").Table("id", "n"); err != nil {
			problem(err)
		} else {
			for row, err := range table.Rows() {
				if err != nil {
					problem(err)
				} else {
					got = append(got, fmt.Sprintf("%d:%s|%s", row.Pos.Line, row.Cell(table.Column("id")), row.Cell(table.Column("n"))))
				}
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}
