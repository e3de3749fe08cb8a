from_conda golangci-lint ruff
on_path golangci-lint ruff
