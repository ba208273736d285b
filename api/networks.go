package api

import (
	"net/http"

	"longline/encoding/networks"
)

type networkReply struct {
	Name string `json:"name" doc:"stands wherever a bot's name does"`
}

func (r *request) upload() error {
	if err := r.readBytes(networks.MaxSize, "the most that a network may have"); err != nil {
		return err
	}
	name, err := r.server.sessions.AddNetwork(r.body, &r.call.Loan)
	if err != nil {
		return err
	}
	return r.send(http.StatusOK, networkReply{name})
}
