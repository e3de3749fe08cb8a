//go:build full

package media

import "testing"

// These tests have more cases than are worth running for every change; see firstOf.
func TestFullEveryCase(t *testing.T) {
	for name, test := range map[string]func(*testing.T){
		"random spans":   TestRandomSpansAreCutExactly,
		"splices":        TestSpliceCopiesAllItCan,
		"groups":         TestSpansCutTogetherAreThoseCutAlone,
		"whole":          TestWholeH264IsCopied,
		"long whole":     TestLongWholeVideoIsDecodedOnlyNearItsStills,
		"JPEGs":          TestJPEGsAreTheFramesOnScreen,
		"keyframes":      TestOnlyTheNeededPacketsAreDecoded,
		"mid-GOP":        TestTransportStreamThatStartsInMidGOP,
		"damage":         TestDamagedSourceFailsInsteadOfGivingAPatchedFrame,
		"file names":     TestAnyFileNameIsJustAName,
		"ranges":         TestASpansRangesGiveTheSameClipAsTheWholeFile,
		"long spans":     TestCutDoesNotStartAtTheKeyframeBefore,
		"sound in step":  TestSoundKeepsItsPlace,
		"default track":  TestTheDefaultSoundTrackIsTaken,
		"sound's end":    TestSoundAtItsEndAndInOtherForms,
		"even times":     TestFrameTimesAreEvenAtASplice,
		"short":          TestSpanPastTheEndIsShort,
		"stills":         TestStillsAfterSeeksAreThoseOfADecodeFromTheStart,
		"sketches":       TestSketchHasTheRightFramesAndSoundWhateverElseIsMade,
		"colours":        TestColoursDoNotShift,
		"HDR":            TestHDRIsToneMapped,
		"turned picture": TestPictureIsShownAsAPlayerShowsIt,
		"resampling":     TestResampledFramesAreThoseOnScreen,
	} {
		t.Run(name, test)
	}
}
