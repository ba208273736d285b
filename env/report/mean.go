package report

import (
	"encoding/json"
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// Mean averages values that come in clusters, such as the games of one deal.
// Only clusters are taken to be independent. The zero Mean is empty.
type Mean struct {
	// The cluster being added to, with its sum and size.
	cluster   int
	sum, size float64
	// Totals over the clusters before it: of 1, sum, size and their products.
	k, y, n, yy, yn, nn float64
}

// Interval is a 95% interval. An end that the games do not bound is infinite, and null in JSON.
type Interval [2]float64

// Bounded reports whether it has both ends.
func (i Interval) Bounded() bool { return !math.IsInf(i[0], 0) && !math.IsInf(i[1], 0) }

// MarshalJSON writes a list of the two ends.
func (i Interval) MarshalJSON() ([]byte, error) {
	var ends [2]*float64
	for k := range i {
		if !math.IsInf(i[k], 0) {
			ends[k] = &i[k]
		}
	}
	return json.Marshal(ends)
}

// Estimate is a mean of N values, and its interval.
type Estimate struct {
	Mean float64  `json:"mean"`
	CI95 Interval `json:"ci95"`
	N    int      `json:"n"`
}

// Add adds a value. A cluster's values must be added one after the other.
func (m *Mean) Add(cluster int, value float64) {
	if cluster != m.cluster {
		m.close()
	}
	m.cluster, m.sum, m.size = cluster, m.sum+value, m.size+1
}

func (m *Mean) close() {
	if m.size > 0 {
		m.k, m.y, m.n = m.k+1, m.y+m.sum, m.n+m.size
		m.yy, m.yn, m.nn = m.yy+m.sum*m.sum, m.yn+m.sum*m.size, m.nn+m.size*m.size
	}
	m.sum, m.size = 0, 0
}

// moments returns the mean, its variance as a ratio of cluster totals, and
// Student's t for the interval.
func (m *Mean) moments() (mean, variance, t float64) {
	m.close()
	if m.k < 2 {
		return m.y / max(m.n, 1), 0, distuv.UnitNormal.Quantile(0.975)
	}
	mean = m.y / m.n
	variance = max(m.yy-2*mean*m.yn+mean*mean*m.nn, 0) / (m.n * m.n) * m.k / (m.k - 1)
	return mean, variance, distuv.StudentsT{Sigma: 1, Nu: m.k - 1}.Quantile(0.975)
}

// Estimate returns the mean so far. One cluster says nothing of the spread, and so bounds nothing.
func (m Mean) Estimate() Estimate {
	mean, variance, t := m.moments()
	half := t * math.Sqrt(variance)
	if m.k < 2 {
		half = math.Inf(1)
	}
	return Estimate{mean, Interval{mean - half, mean + half}, int(m.n)}
}

// Rate is Estimate for values from 0 to 1. Its interval is Wilson's, for as many
// independent trials as would give the variance seen, so it has width even at 100%.
func (m Mean) Rate() Estimate {
	p, variance, t := m.moments()
	n := max(m.n, 1)
	if variance > 1e-15 {
		n = p * (1 - p) / variance
	}
	centre, half, scale := p+t*t/(2*n), t*math.Sqrt(p*(1-p)/n+t*t/(4*n*n)), 1+t*t/n
	return Estimate{p, Interval{min(max((centre-half)/scale, 0), p), max(min((centre+half)/scale, 1), p)}, int(m.n)}
}
