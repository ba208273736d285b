package session

import (
	"maps"
	"slices"
	"strings"
	"time"

	"longline/encoding/networks"
	"longline/env"
	"longline/env/bot/network"
	"longline/env/prose"
)

// unusedNetworksLast is how long a network stays that no session plays with and no request names.
const unusedNetworksLast = 10 * time.Minute

// spared is how many of the newest stay in any case: they may be the opponents of a session that is still to come.
const spared = 3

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
	if err := loan.Take(header.Size, "decoding the network"); err != nil {
		return "", err
	}
	if err := m.keep(header.Size, "the network"); err != nil {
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
	m.trimNetworks()
	return header.Name, nil
}

// trimNetworks holds the unused ones to their limit. The caller holds mu.
func (m *Manager) trimNetworks() {
	unused, size := m.unusedNetworks(time.Now()), int64(0)
	for i, held := range slices.Backward(unused) {
		if size += held.size; size > int64(m.Limits.UnusedNetworks) && i < len(unused)-spared {
			m.drop(held)
		}
	}
}

func noNetwork(name string) error {
	return env.Errorf(env.UnknownBot, "the server has no network %s: send its file to POST /v1/networks, and use the name that that gives", prose.Quote(name))
}

func (m *Manager) findNetwork(name string) (*network.File, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	held := m.networks[strings.ToLower(name)]
	if held == nil {
		return nil, noNetwork(name)
	}
	held.lastUsed = time.Now()
	return held.File, nil
}

// unusedNetworks lists those that no session plays with, the longest unused first. The caller holds mu.
func (m *Manager) unusedNetworks(now time.Time) []*heldNetwork {
	unused := maps.Clone(m.networks)
	for _, s := range m.byID {
		for _, file := range s.networks {
			m.networks[file.Name].lastUsed = now
			delete(unused, file.Name)
		}
	}
	return slices.SortedFunc(maps.Values(unused), func(a, b *heldNetwork) int { return a.lastUsed.Compare(b.lastUsed) })
}

func (m *Manager) drop(held *heldNetwork) {
	delete(m.networks, held.Name)
	m.Memory.kept.Add(-held.size)
}

func (m *Manager) expireNetworks(now time.Time) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, held := range m.unusedNetworks(now) {
		if now.Sub(held.lastUsed) > unusedNetworksLast {
			m.drop(held)
		}
	}
}

// keep reserves memory, and drops unused networks if that makes room.
func (m *Manager) keep(size int64, what string) error {
	err := m.Memory.keep(size, what)
	if err == nil {
		return nil
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for unused := m.unusedNetworks(time.Now()); err != nil && len(unused) > spared; unused = unused[1:] {
		m.drop(unused[0])
		err = m.Memory.keep(size, what)
	}
	return err
}
