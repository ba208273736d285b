package report

import (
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

// Estimate is a mean of N values, and its 95% interval.
type Estimate struct {
	Mean float64    `json:"mean"`
	CI95 [2]float64 `json:"ci95"`
	N    int        `json:"n"`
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

// Estimate returns the mean so far. One cluster says nothing of the spread, and
// gives an interval of no width.
func (m Mean) Estimate() Estimate {
	mean, variance, t := m.moments()
	return Estimate{mean, [2]float64{mean - t*math.Sqrt(variance), mean + t*math.Sqrt(variance)}, int(m.n)}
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
	return Estimate{p, [2]float64{min(max((centre-half)/scale, 0), p), max(min((centre+half)/scale, 1), p)}, int(m.n)}
}
