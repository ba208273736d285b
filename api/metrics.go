package api

import (
	"errors"
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"longline/env"
	"longline/env/batch"
	"longline/env/games"
)

// metrics has labels from closed sets only: games, routes and error codes.
type metrics struct {
	handler           http.Handler
	games             map[string]*gameCounters
	requestSeconds    *prometheus.HistogramVec
	errors            *prometheus.CounterVec
	sentBytes, panics prometheus.Counter
	saveFailures      prometheus.Counter
}

// gameCounters are resolved once, so that a step looks up no label.
type gameCounters struct {
	steps, episodes, illegal prometheus.Counter
	envs                     prometheus.Gauge
	engineSeconds            prometheus.Observer
}

func newMetrics(s *Server) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	auto := promauto.With(prometheus.WrapRegistererWithPrefix("longline_", registry))
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return auto.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	seconds := func(name, help, label string) *prometheus.HistogramVec {
		return auto.NewHistogramVec(prometheus.HistogramOpts{Name: name, Help: help, Buckets: prometheus.ExponentialBuckets(25e-6, 2, 20)}, []string{label})
	}
	auto.NewGaugeFunc(prometheus.GaugeOpts{Name: "sessions", Help: "Live sessions."},
		func() float64 { return float64(s.sessions.count()) })
	auto.NewGaugeFunc(prometheus.GaugeOpts{Name: "reserved_bytes", Help: "Memory reserved under --max-memory."},
		func() float64 { return float64(s.memory.kept.Load() + s.memory.inFlight.Load()) })
	m := &metrics{
		handler:        promhttp.HandlerFor(registry, promhttp.HandlerOpts{}),
		games:          map[string]*gameCounters{},
		requestSeconds: seconds("request_seconds", "Time to answer a request.", "route"),
		errors:         counter("errors_total", "Requests answered with an error.", "code"),
		sentBytes:      counter("sent_bytes_total", "Bytes of reply bodies.").WithLabelValues(),
		panics:         counter("panics_total", "Faults that were contained.").WithLabelValues(),
		saveFailures:   counter("state_failures_total", "Sessions that could not be saved or loaded.").WithLabelValues(),
	}
	steps := counter("steps_total", "Decisions made by callers.", "game")
	episodes := counter("episodes_total", "Episodes ended.", "game")
	illegal := counter("illegal_actions_total", "Episodes forfeited, and steps refused, for an illegal action.", "game")
	envs := auto.NewGaugeVec(prometheus.GaugeOpts{Name: "envs", Help: "Envs in live sessions."}, []string{"game"})
	engine := seconds("engine_seconds", "Time that a reset or step spends in the games.", "game")
	for _, game := range games.Names() {
		m.games[game] = &gameCounters{
			steps.WithLabelValues(game), episodes.WithLabelValues(game), illegal.WithLabelValues(game),
			envs.WithLabelValues(game), engine.WithLabelValues(game),
		}
	}
	for code := range statuses {
		m.errors.WithLabelValues(string(code))
	}
	return m
}

// count adds a step's result to the metrics.
func (s *session) count(counts batch.Counts, err error) {
	if coded, ok := errors.AsType[*env.Error](err); ok && coded.Code == env.IllegalAction {
		counts.Illegal++
	}
	s.steps.Add(uint64(counts.Steps))
	s.counters.steps.Add(float64(counts.Steps))
	s.counters.episodes.Add(float64(counts.Episodes))
	s.counters.illegal.Add(float64(counts.Illegal))
}

func (r *request) scrape() error {
	r.startClock()
	r.server.metrics.handler.ServeHTTP(r.Writer, r.Request)
	return nil
}
