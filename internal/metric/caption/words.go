package caption

import "strings"

// The words that Stanford's tokenizer treats specially, found by giving it every word of up to four
// letters and the vocabulary of several sets of captions.
const (
	// These keep their period.
	titles = `adj adm adv alex assoc asst atty attys ave brig capt cf cie cmdr col comdr cpl dept det dr drs
		elec ens ft gen gov govs hon insp invt jos lieut lt maj messrs mfg mlle mme mr mrs ms msgr mt mtg natl
		pfc ph pres prof profs pvt rep reps rev sen sens sfc sgt spc st ste supt supts treas vs wm`
	// These may end a sentence, so they also part from a single letter after the period.
	closingAbbreviations = `al ala apr ariz assn aug bancorp bhd bldg blvd bros calif co colo conn corp cos ct
		dak dec esq est etc ext feb fla fri ga inc ind intl jan jr jul jun kan kans ky ltd mar md mich minn mo
		mon mont neb nev nov oct okla penn plc ppte ppty pte ptes pty ptys rd rt sep sept seq sq sr sys tel
		tenn thu thurs tue tues univ va vt wed wis wisc wyo`
	// These do the same, but only with a capital.
	states = `Ark Az Del Ill La Mass Miss Ore Pa Tex Wash`
	// These keep their period before a digit.
	numberLabels = `art ca fig figs no nos op pp prop`
	// Before these, the period after a single letter ends a sentence.
	sentenceOpeners = `A About According Additionally After An As At But Earlier He Her Here However If In It Last
		Many More Mr\. Ms\. Now Once One Other Our She Since So Some Such That The Their Then There These They
		This We What When While Yet You`
	fileExtensions = `bat bmp c cgi class cpp dll doc docx exe gif gz h htm html jar java jpeg jpg mov mp3 pdf php
		pl png ppt ps py sql tar txt wav x xml zip`
)

var (
	abbreviations = setOf(titles + " " + closingAbbreviations + " " + states + " " + numberLabels)
	fusedWords    = setOf("cannot gimme gonna gotta lemme wanna")
)

// anyOf is a pattern for the words in any case, except that a word's leading capital is required.
func anyOf(words string) string {
	patterns := strings.Fields(words)
	for i, word := range patterns {
		if word[0] < 'a' {
			patterns[i] = "(?-i:" + word[:1] + ")" + word[1:]
		}
	}
	return "(?i:" + strings.Join(patterns, "|") + ")"
}
