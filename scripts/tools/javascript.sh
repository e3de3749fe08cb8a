from_npm eslint@9 @eslint/js@9 globals@16 typescript@5
on_path eslint tsc
