package benchcut

import (
	"context"

	"github.com/benchcut/benchcut/internal/model/pack"
)

type (
	// PackOptions say what to pack, and how. Format and Out are required.
	PackOptions = pack.Options
	// A PackResult says what Pack wrote.
	PackResult = pack.Result
	// A PackFailure is a clip that Pack left out because its video could not be decoded.
	PackFailure = pack.Failure
)

// Pack writes a build's requests in a format that other tools read. Of a dataset that
// has no questions, it writes the clips. A pack appears whole or not at all.
// A clip whose video cannot be decoded is no error: it is left out, and listed in the result's Failed.
func Pack(ctx context.Context, build *BuildFolder, opts PackOptions) (*PackResult, error) {
	result, err := pack.Write(ctx, build, opts)
	if err != nil {
		return nil, err
	}
	return &result, nil
}
