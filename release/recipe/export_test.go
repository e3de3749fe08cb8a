package recipe

// Parse reads and checks a recipe's text. Messages call it by fileName.
func Parse(fileName, text string) (*Recipe, error) { return parse(fileName, text, true) }
