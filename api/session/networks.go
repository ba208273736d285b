package session

import (
	"strings"
	"time"

	"longline/encoding/networks"
	"longline/env"
	"longline/env/bot/network"
	"longline/env/prose"
)

// unusedNetworksLast is how long a network stays that no session plays with and no request names.
const unusedNetworksLast = 10 * time.Minute

type heldNetwork struct {
	*network.File
	size     int64
	lastUsed time.Time
}

// AddNetwork takes a network's file, and returns the bot's name for it.
func (m *Manager) AddNetwork(data []byte, loan *Loan) (string, error) {
	header, err := networks.ReadHeader(data)
	if err != nil {
		return "", err
	}
	if _, err := m.findNetwork(header.Name); err == nil {
		return header.Name, nil
	}
	m.expireNetworks(time.Now())
	if err := loan.Take(header.Size, "decoding the network"); err != nil {
		return "", err
	}
	if err := m.Memory.keep(header.Size, "the network"); err != nil {
		return "", err
	}
	file, err := header.Load()
	m.mu.Lock()
	defer m.mu.Unlock()
	if err != nil || m.networks[header.Name] != nil { // another request has brought it meanwhile
		m.Memory.kept.Add(-header.Size)
		return header.Name, err
	}
	m.networks[header.Name] = &heldNetwork{file, header.Size, time.Now()}
	return header.Name, nil
}

func (m *Manager) findNetwork(name string) (*network.File, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	held := m.networks[strings.ToLower(name)]
	if held == nil {
		return nil, env.Errorf(env.UnknownBot, "the server has no network %s: send its file to POST /v1/networks, and use the name that that gives", prose.Quote(name))
	}
	held.lastUsed = time.Now()
	return held.File, nil
}

func (m *Manager) expireNetworks(now time.Time) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, s := range m.byID {
		for _, file := range s.networks {
			if held := m.networks[file.Name]; held != nil {
				held.lastUsed = now
			}
		}
	}
	for name, held := range m.networks {
		if now.Sub(held.lastUsed) > unusedNetworksLast {
			delete(m.networks, name)
			m.Memory.kept.Add(-held.size)
		}
	}
}
