package env

// Menu is a second view of a game, for a network that could not learn it from the
// observation in reasonable time. It gives features that are worked out from what
// the seat to move knows, and a short list of choices that each stand for an action.
//
// Stored networks depend on every byte of a menu, so a released one never changes.
type Menu struct {
	Layout
	Choices []string `json:"choices"`
	// Offer writes the action that each choice stands for now, or [NotOffered]. No two are the same.
	// It also overwrites the features, which mean nothing if it offers only one. It allocates nothing.
	Offer func(s State, legal Mask, actions []int16, features []byte) `json:"-"`
}

// NotOffered is the action of a choice that cannot be made now.
const NotOffered = -1
