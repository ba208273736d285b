package local

// scale divides each row of observations by the most that its bytes can be.
func scale(to []float32, obs []byte, high []float32) {
	for size := len(high); len(obs) > 0; to, obs = to[size:], obs[size:] {
		to, obs := to[:size], obs[:size]
		for i := scaleVector(to, obs, high); i < size; i++ {
			to[i] = float32(obs[i]) / high[i]
		}
	}
}
