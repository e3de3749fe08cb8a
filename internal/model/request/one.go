package request

// One is temporary.
func One(plans []*Plan) (*Plan, error) { return plans[0], nil }
