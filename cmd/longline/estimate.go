package main

import (
	"encoding/json"
	"strings"

	"longline/env/report"
)

// estimateCommand gives the Python package the arena's intervals, so that their formulas exist once.
type estimateCommand struct{}

// Run reads, by name, a list of each deal's values. It prints their estimates: as a rate,
// where the name ends in _rate.
func (estimateCommand) Run(c *console) error {
	var samples map[string][][]float64
	if err := json.NewDecoder(c.in).Decode(&samples); err != nil {
		return err
	}
	estimates := map[string]report.Estimate{}
	for name, deals := range samples {
		var mean report.Mean
		for deal, values := range deals {
			for _, value := range values {
				mean.Add(deal, value)
			}
		}
		estimates[name] = mean.Estimate()
		if strings.HasSuffix(name, "_rate") {
			estimates[name] = mean.Rate()
		}
	}
	return c.printJSON(estimates)
}
