package kalapaniikki

import (
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"longline/env"
	"longline/env/bitset"
	"longline/env/polyomino"
	"longline/env/prose"
)

// rules is a config in the form that play needs.
type rules struct {
	Config
	fishNames, lakeNames, gearNames, questNames []string

	// A card is twice its species, plus one if it has an arrow.
	cards []polyomino.Piece
	decks [][2 * maxSpecies]uint8
	gear  []polyomino.Piece
	needs []stock // by quest
	// Sets of gear. forSale lists the shop gear, in the order of the buy actions.
	kinds    [2]uint32
	starters uint32
	forSale  []uint8
	layouts  []layouts // by drill, rod and open slots

	deckSizes          [maxLakes]int
	cardFits, gearFits []*fits
	ownFits            int // how many of those no other config shares

	clockwise env.Clockwise

	act      actions
	at       offsets
	features featureOffsets

	contentHash string
	// firstTrials is where this content's begin among those that are remembered.
	firstTrials int
}

// stock counts fish by species.
type stock [maxSpecies]uint8

func newRules(c Config) (*rules, error) {
	r := &rules{Config: c, clockwise: env.NewClockwise(c.Players), contentHash: env.HashContent(c.Content)}
	r.firstTrials = int(crc32.ChecksumIEEE([]byte(r.contentHash)) % uint32(len(remembered)))
	for _, read := range []func() error{r.readFish, r.readLakes, r.readGear, r.readQuests, r.planLayouts} {
		if err := read(); err != nil {
			return nil, fmt.Errorf("content: %w", err)
		}
	}
	r.cardFits, r.gearFits = r.planFits(r.cards), r.planFits(r.gear)
	return r, nil
}

// readList checks a list's length and names, and says in which entry read failed.
func readList[T any](what string, entries []T, most int, name func(T) string, read func(int, T) error) ([]string, error) {
	const longestName = 64
	if len(entries) == 0 {
		return nil, fmt.Errorf("there must be at least one %s", what)
	}
	var names []string
	for i, entry := range entries {
		var err error
		switch n := name(entry); {
		case i >= most:
			err = fmt.Errorf("it is number %d, but at most %d fit", i+1, most)
		case n == "" || utf8.RuneCountInString(n) > longestName || strings.ContainsFunc(n, unicode.IsControl) || strings.HasSuffix(n, "^"):
			err = fmt.Errorf("a name must have 1 to %d printable characters, and not end in ^", longestName)
		case prose.Find(names, n) >= 0:
			err = errors.New("the name is used twice")
		default:
			err = read(i, entry)
		}
		names = append(names, name(entry))
		if err != nil {
			return nil, fmt.Errorf("%s %s: %w", what, prose.Quote(name(entry)), err)
		}
	}
	return names, nil
}

func readShape(rows []string) (polyomino.Shape, error) {
	shape, err := polyomino.Parse(rows)
	if err == nil && max(shape.Rows, shape.Cols) > side {
		err = fmt.Errorf("its shape is %d by %d, but the backpack is %d by %d", shape.Rows, shape.Cols, side, side)
	}
	return shape, err
}

func (r *rules) species(name string) (int, error) {
	at := prose.Find(r.fishNames, name)
	if at < 0 {
		return 0, fmt.Errorf("unknown fish %s: the fish are %s", prose.Quote(name), prose.List(r.fishNames))
	}
	return at, nil
}

func (r *rules) readFish() (err error) {
	r.fishNames, err = readList("fish", r.Content.Fish, maxSpecies, func(f Fish) string { return f.Name }, func(_ int, f Fish) error {
		shape, err := readShape(f.Shape)
		if err == nil {
			r.cards = append(r.cards, backpack.Piece(shape, polyomino.Limits{}), backpack.Piece(shape, polyomino.Limits{Arrow: true}))
		}
		return err
	})
	return err
}

func (r *rules) readLakes() (err error) {
	r.lakeNames, err = readList("lake", r.Content.Lakes, maxLakes, func(l Lake) string { return l.Name }, func(i int, l Lake) error {
		var deck [2 * maxSpecies]uint8
		for _, entry := range l.Cards {
			species, err := r.species(entry.Fish)
			if err != nil {
				return err
			}
			if deck[2*species]|deck[2*species+1] != 0 {
				return fmt.Errorf("it lists %s twice", prose.Quote(entry.Fish))
			}
			deck[2*species], deck[2*species+1] = uint8(entry.Free), uint8(entry.Arrow)
		}
		r.decks, r.deckSizes[i] = append(r.decks, deck), bitset.Sum(deck[:])
		if r.deckSizes[i] < cardsADay*r.Players {
			return fmt.Errorf("it has %d cards, but %d players may draw %d", r.deckSizes[i], r.Players, cardsADay*r.Players)
		}
		return nil
	})
	return err
}

func (r *rules) readGear() (err error) {
	r.gearNames, err = readList("gear", r.Content.Gear, maxGear, func(g Gear) string { return g.Name }, func(i int, g Gear) error {
		shape, err := readShape(g.Shape)
		if err != nil {
			return err
		}
		r.gear = append(r.gear, backpack.Piece(shape, polyomino.Limits{}))
		r.kinds[bitset.Bit(g.Kind == "rod")] |= 1 << i
		if g.Starter {
			r.starters |= 1 << i
		} else {
			r.forSale = append(r.forSale, uint8(i))
		}
		return nil
	})
	for kind, name := range []string{"drills", "rods"} {
		if n := bitset.Count(r.kinds[kind] & r.starters); err == nil && n < r.Players {
			return fmt.Errorf("gear: there are %d starter %s, but each of %d players takes one", n, name, r.Players)
		}
	}
	return err
}

func (r *rules) readQuests() (err error) {
	r.questNames, err = readList("quest", r.Content.Quests, maxQuests, func(q Quest) string { return q.Name }, func(_ int, q Quest) error {
		var needs stock
		for _, name := range slices.Sorted(maps.Keys(q.Fish)) {
			species, err := r.species(name)
			if err != nil {
				return err
			}
			if needs[species] != 0 {
				return fmt.Errorf("it lists %s twice", prose.Quote(name))
			}
			needs[species] = uint8(q.Fish[name])
		}
		r.needs = append(r.needs, needs)
		if bitset.Sum(needs[:]) < 1 || bitset.Sum(needs[:]) > maxStock {
			return fmt.Errorf("it asks for %d fish, but must ask for 1 to %d, all that a state board holds", bitset.Sum(needs[:]), maxStock)
		}
		return nil
	})
	return err
}

// Parts is what a day is made of, for the backpack game.
type Parts struct {
	Grid polyomino.Grid
	// Boards has the usable squares for each choice of open slots.
	Boards              []uint64
	Drills, Rods, Cards []polyomino.Piece
	// Lakes counts each lake's Cards.
	Lakes [][]uint8
}

// PartsOf returns the parts of a content that is built in.
func PartsOf(content []byte) (Parts, error) {
	r := &rules{Config: Config{Content: builtIn(content)}}
	err := errors.Join(r.readFish(), r.readLakes(), r.readGear())
	p := Parts{Grid: backpack, Cards: r.cards}
	for slots := range slotChoices {
		p.Boards = append(p.Boards, usable(uint8(slots)))
	}
	for i, piece := range r.gear {
		if r.kinds[drill]>>i&1 != 0 {
			p.Drills = append(p.Drills, piece)
		} else {
			p.Rods = append(p.Rods, piece)
		}
	}
	for i := range r.decks {
		p.Lakes = append(p.Lakes, r.decks[i][:len(r.cards)])
	}
	return p, err
}
