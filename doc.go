// Package benchcut rebuilds a video benchmark from its annotations, exactly, and scores models on
// it. Its functions do what the commands of the same names do.
//
// [Run] does all that a study asks for, and the others are its steps.
// [Open] reads a release and [Validate] checks it. [Build] cuts its clips into a folder, which
// [OpenBuild] opens and [Verify] checks. [Pack] writes that build's requests for other tools,
// [Evaluate] puts them to a model, [Import] takes in another program's replies, [Score] scores
// the replies, and [Report] makes tables of them. [Register] adds a benchmark of the program's own.
//
// Whatever stops Run, Build or Evaluate, the same call resumes where it stopped.
package benchcut
