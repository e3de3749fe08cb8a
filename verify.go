package benchcut

import (
	"context"

	"github.com/benchcut/benchcut/internal/verify"
)

type (
	// VerifyOptions say what a build is compared with: the authors' lock in Against, or else only its own.
	VerifyOptions = verify.Options
	// A VerifyReport has the fields that `benchcut verify --json` prints. Passed says that every clip
	// is identical to the lock's, or the same moments in another encoding.
	VerifyReport = verify.Report
	// A Verdict is what a clip turned out to be, such as "identical" or "shifted".
	Verdict = verify.Verdict
	// A VerifiedClip is the verdict on one clip.
	VerifiedClip = verify.Clip
	// A BadFile is a file that is not as the build's own lock records it.
	BadFile = verify.BadFile
	// An UncheckedClip has nothing to be compared with.
	UncheckedClip = verify.Unchecked
)

// Verify checks the files of the build in dir, and whether they show what the authors saw. A clip
// that fails is in the report, and is no error. The next Build redoes the files that are bad.
func Verify(ctx context.Context, dir string, opts VerifyOptions) (*VerifyReport, error) {
	return verify.Run(ctx, dir, opts)
}
