package arena

import (
	"math"
	"slices"

	"longline/env/report"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Rating is on Elo's scale: a lead of 400 means finishing ahead ten times as often as behind.
// A tournament's ratings average 0.
type Rating struct {
	Mean float64         `json:"rating"`
	CI95 report.Interval `json:"ci95"`
}

// ratings fits the Bradley-Terry model to who finished ahead of whom. The fit needs only
// each entrant's points: 1 for each rival that it finished ahead of, and half for a tie.
//
// Every pair is given one more meeting, a tie, so that who never loses still has a rating. But the games
// then set no limit to the gap, so the interval is left open on that side.
type ratings struct {
	deals float64
	// meetings counts those of each pair, in all deals.
	meetings *mat.SymDense
	// points are those of the deal under way. sums and products add them up over deals.
	points, sums *mat.VecDense
	products     *mat.SymDense
	// scored[i][j] is set if i has taken a point or a half from j.
	scored [][]bool
}

func newRatings(n int) *ratings {
	scored := make([][]bool, n)
	for i := range scored {
		scored[i] = make([]bool, n)
	}
	return &ratings{0, mat.NewSymDense(n, nil), mat.NewVecDense(n, nil), mat.NewVecDense(n, nil), mat.NewSymDense(n, nil), scored}
}

// meet notes one side of a meeting.
func (r *ratings) meet(entrant, rival int, points float64) {
	r.points.SetVec(entrant, r.points.AtVec(entrant)+points)
	r.meetings.SetSym(entrant, rival, r.meetings.At(entrant, rival)+0.5)
	r.scored[entrant][rival] = r.scored[entrant][rival] || points > 0
}

// challenges reports whether the entrant has scored against the rival, or against somebody who challenges the rival.
func (r *ratings) challenges(entrant, rival int) bool {
	reached := []int{entrant}
	for i := 0; i < len(reached); i++ {
		for other, scored := range r.scored[reached[i]] {
			if scored && !slices.Contains(reached, other) {
				reached = append(reached, other)
			}
		}
	}
	return slices.Contains(reached, rival)
}

func (r *ratings) endDeal() {
	r.deals++
	r.sums.AddVec(r.sums, r.points)
	r.products.SymRankOne(r.products, 1, r.points)
	r.points.Zero()
}

// slope says how many more points each entrant made than these strengths predict,
// and how a change in those points would change the strengths.
func (r *ratings) slope(strengths *mat.VecDense) (surplus *mat.VecDense, response *mat.Dense) {
	n := strengths.Len()
	surplus, response = mat.VecDenseCopyOf(r.sums), mat.NewDense(n, n, nil)
	for i := range n {
		for j := range n {
			meetings, chance := r.meetings.At(i, j)+1, 1/(1+math.Exp(strengths.AtVec(j)-strengths.AtVec(i)))
			response.Set(i, j, response.At(i, j)+1) // holds the average at 0
			if i != j {
				surplus.SetVec(i, surplus.AtVec(i)+0.5-meetings*chance)
				response.Set(i, i, response.At(i, i)+meetings*chance*(1-chance))
				response.Set(i, j, response.At(i, j)-meetings*chance*(1-chance))
			}
		}
	}
	_ = response.Inverse(response) // every pair has met, so it has one
	return surplus, response
}

// spread is the covariance of the entrants' points. It is taken over deals, and each added tie counts as a coin's toss.
func (r *ratings) spread() *mat.SymDense {
	n := r.sums.Len()
	spread := mat.NewSymDense(n, nil)
	spread.SymRankOne(r.products, -1/r.deals, r.sums)
	spread.ScaleSym(r.deals/max(r.deals-1, 1), spread)
	for i := range n {
		spread.SetSym(i, i, spread.At(i, i)+0.25*float64(n-1))
		for j := range i {
			spread.SetSym(i, j, spread.At(i, j)-0.25)
		}
	}
	return spread
}

// fit uses Newton's method. Ratings are rounded, so that no processor's last bits show.
func (r *ratings) fit() (fitted []Rating) {
	const steps, eloPerUnit = 50, 400 / math.Ln10
	strengths := mat.NewVecDense(r.sums.Len(), nil)
	for range steps {
		surplus, response := r.slope(strengths)
		surplus.MulVec(response, surplus)
		strengths.AddScaledVec(strengths, 1/max(mat.Norm(surplus, math.Inf(1)), 1), surplus)
	}
	_, response := r.slope(strengths)
	var covariance mat.Dense
	covariance.Product(response, r.spread(), response)
	t := distuv.StudentsT{Sigma: 1, Nu: max(r.deals-1, 1)}.Quantile(0.975)
	elo := func(strength float64) float64 { return float64(int(math.Round(10*eloPerUnit*strength))) / 10 }
	for i := range strengths.Len() {
		mean, half := strengths.AtVec(i), t*math.Sqrt(covariance.At(i, i))
		rating := Rating{elo(mean), report.Interval{elo(mean - half), elo(mean + half)}}
		for rival := range strengths.Len() {
			if !r.challenges(i, rival) {
				rating.CI95[0] = math.Inf(-1)
			}
			if !r.challenges(rival, i) {
				rating.CI95[1] = math.Inf(1)
			}
		}
		fitted = append(fitted, rating)
	}
	return fitted
}
