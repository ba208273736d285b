package cargo

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type object = map[string]any

func read(t *testing.T, text string) []any {
	t.Helper()
	instances, known, err := Reader{Warn: func(string) {}}.Read([]byte(text))
	require.NoError(t, err, text)
	require.True(t, known, text)
	return instances
}

const (
	twoBP  = "3 PROBLEM CLASS\n2 N. OF ITEMS\n1 7 RELATIVE AND ABSOLUTE\n40 30 HBIN,WBIN\n9 5 H(I),W(I),I=1,...,N\n2 4\n\n"
	thpack = " 1\n 1 2502505\n 587 233 220\n 1\n 1 108 0 76 0 30 1 40\n"
)

func TestTheBenchmarksFiles(t *testing.T) {
	flat := object{"name": "class 3, number 7", "container": list(40, 30), "items": []any{object{"size": list(9, 5)}, object{"size": list(2, 4)}}}
	assert.Equal(t, []any{flat, flat}, read(t, twoBP+twoBP))
	kind := object{"size": list(108, 76, 30), "turn": []any{false, false, true}, "count": int64(40)}
	loaded := []any{object{"name": "problem 1", "container": list(587, 233, 220), "items": []any{kind}}}
	assert.Equal(t, loaded, read(t, thpack))
	assert.Equal(t, loaded, read(t, strings.Replace(thpack, " 2502505", "", 1)))
}

func TestASheetAsPeopleSaveIt(t *testing.T) {
	want := []any{object{"items": []any{
		object{"name": "tea, black", "size": list(30, 20, 10), "count": int64(4)}, object{"name": "", "size": list(5, 6, 7), "count": int64(1)},
	}}}
	for _, text := range []string{
		"Item_Name,Length,Width,Height,Quantity\n\"tea, black\",30,20,10,4\n,5,6,7,1",
		"sep=;\nQTY;Height (cm);Width (cm);Length (cm);Name;Weight (kg)\n4;10,0;20,00;30;tea, black;1,5\n;7;6;5;;\n;;;;;\n",
		",,,\n length , width_mm , height [mm] ,name,count\n 30.0 ,20,10,\"tea, black\",4\n\n5,6,7\n",
		"2027 parcels,,\nBy: me\n\nLength [mm],Width [mm],Height [mm],Item,Name,Pcs.\n30,20,10,,\"tea, black\",4\n5,6,7",
		"#,Length,Width,Height,Item,Qty.\n1,30,20,10,\"tea, black\",4\n2,5,6,7",
		"Product,L,W,H,Amount\n\"tea, black\",30,20,10,4\n,5,6,7",
		"Description,Width,Depth,Height,Qty,This side up\n\"tea, black\",20,30,10,4,No\n,6,5,7",
		"name\tlength\twidth\theight\tquantity\ntea, black\t30\t20\t10\t4\t\n\t5\t6\t7\t\n",
	} {
		assert.Equal(t, want, read(t, text), text)
	}
}

func TestAColumnThatMayBeTheQuantityIsNotIgnoredSilently(t *testing.T) {
	var warnings []string
	_, _, err := Reader{Warn: func(text string) { warnings = append(warnings, text) }}.Read([]byte("length,width,Anzahl\n1,1,5"))
	require.NoError(t, err)
	require.Len(t, warnings, 1)
	assert.Contains(t, warnings[0], `ignored: "Anzahl"`)
}

func TestThisSideUpIsKeptAndAWeightIsNotIgnoredSilently(t *testing.T) {
	var warnings []string
	sheet := "length,width,height,qty,This Side Up,Weight\n1,2,3,1,YES,9"
	instances, _, err := Reader{Warn: func(text string) { warnings = append(warnings, text) }}.Read([]byte(sheet))
	require.NoError(t, err)
	assert.Equal(t, []any{object{"items": []any{object{"name": "", "size": list(1, 2, 3), "count": int64(1), "turn": "upright"}}}}, instances)
	assert.Equal(t, []string{`these columns are ignored: "Weight"`}, warnings)
}

func TestJSONAndYAMLAreLeftAlone(t *testing.T) {
	for _, text := range []string{`{"a": 1, "b": 2}`, "[1, 2]", "container: [1, 2]", "- size: [1, 2]", "# name, length, width\nitems: []", "# one, two\n", "// one, two\n", "---\nitems: [a, b]", "\t{\"a\": 1}"} {
		_, known, _ := Reader{}.Read([]byte(text))
		assert.False(t, known, text)
	}
}

func TestABadFileGetsItsLineAndTheCause(t *testing.T) {
	const head = "length,width,quantity\n"
	for text, words := range map[string]string{
		twoBP[:len(twoBP)-5]:                       "line 5: the file ends before an item's",
		strings.Replace(twoBP, "2 4", "2 4.5", 1):  `line 6: an item's height and width has "4.5"`,
		strings.Replace(twoBP, "2 N", "300 N", 1):  "line 2: there are 300 items, but there must be 1 to 256",
		strings.Replace(thpack, "587", "40000", 1): "line 3: a side is 40000, but must be 1 to 32767",
		strings.Replace(thpack, "30 1", "30 0", 1): "line 5: each side's flag",
		thpack + "2 7\n":                           "line 6: the file goes on",
		"name,length\na,1":                         "line 1: it has no column width",
		"length,width,Length\n1,1,1":               "two columns give the length",
		"length (cm),width (mm)\n1,1":              "different units",
		head:                                       "it has no items",
		head + "1,1\n2.5,1":                        `line 3: the length is "2.5"`,
		head + "\"1,000\",1":                       `the length is "1,000"`,
		"title\nname,length,width\nTotal,1,1":      "line 3: it looks like a row of totals",
		"length,width,turn\n1,1,no":                `line 2: the turn is "no"`,
		"length,width,upright\n1,1,maybe":          `line 2: "upright" is "maybe", but must be yes or no`,
		"length,width,height,depth\n1,1,1,1":       "unclear which side the depth is",
		head + "1,0":                               `the width is "0", but must be 1 to 32767`,
		head + "1,2,3,4":                           "it has 4 cells, but there are 3 headings",
		head + "1,1,2000\n1,1,1":                   "line 3: it brings the items to 2001",
		head + strings.Repeat("1,1\n", 1000):       "line 258: it is over the limit of 256 kinds",
	} {
		_, _, err := Reader{Warn: func(string) {}}.Read([]byte(text))
		assert.ErrorContains(t, err, words)
	}
}
