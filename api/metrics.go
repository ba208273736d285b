package api

import (
	"errors"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"longline/api/session"
	"longline/env"
	"longline/env/batch"
	"longline/env/games"
)

// metrics has labels from closed sets only: games, routes and error codes.
type metrics struct {
	handler           http.Handler
	requestSeconds    *prometheus.HistogramVec
	errors            *prometheus.CounterVec
	sentBytes, panics prometheus.Counter
	saveFailures      prometheus.Counter
}

// meter is one game's metrics. They are resolved once, so that a step looks up no label.
type meter struct {
	steps, episodes, illegal prometheus.Counter
	envs                     prometheus.Gauge
	engineSeconds            prometheus.Observer
}

func newMetrics(sessions *session.Manager) *metrics {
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
		func() float64 { return float64(sessions.Count()) })
	auto.NewGaugeFunc(prometheus.GaugeOpts{Name: "reserved_bytes", Help: "Memory reserved under --max-memory."},
		func() float64 { return float64(sessions.Memory.Reserved()) })
	m := &metrics{
		handler:        promhttp.HandlerFor(registry, promhttp.HandlerOpts{}),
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
	meters := map[string]*meter{}
	sessions.Meter = func(game string) session.Meter { return meters[game] }
	for _, game := range games.Names() {
		meters[game] = &meter{
			steps.WithLabelValues(game), episodes.WithLabelValues(game), illegal.WithLabelValues(game),
			envs.WithLabelValues(game), engine.WithLabelValues(game),
		}
	}
	for code := range statuses {
		m.errors.WithLabelValues(string(code))
	}
	return m
}

func (m *meter) AddEnvs(n int) { m.envs.Add(float64(n)) }

func (m *meter) Changed(counts batch.Counts, took time.Duration, err error) {
	if err == nil {
		m.engineSeconds.Observe(took.Seconds())
	} else if coded, ok := errors.AsType[*env.Error](err); ok && coded.Code == env.IllegalAction {
		counts.Illegal++
	}
	m.steps.Add(float64(counts.Steps))
	m.episodes.Add(float64(counts.Episodes))
	m.illegal.Add(float64(counts.Illegal))
}

func (r *request) scrape() error {
	r.startClock()
	r.server.metrics.handler.ServeHTTP(r.Writer, r.Request)
	return nil
}
