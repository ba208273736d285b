package main

import (
	"io"

	"longline/encoding/experts"
	"longline/encoding/networks"
	"longline/env/bot"
	"longline/env/bot/network"
)

// resources has the experts, and lets a path that ends in .safetensors stand for a bot.
func (c *console) resources() bot.Resources {
	return bot.Resources{Experts: experts.Find, Networks: func(path string) (file *network.File, err error) {
		err = c.files.OpenBinary(path, func(r io.Reader) error {
			data, err := io.ReadAll(io.LimitReader(r, networks.MaxSize+1))
			if err == nil {
				file, err = networks.Read(data)
			}
			return err
		})
		return file, err
	}}
}

// expertCommand gives the Python package an expert's file.
type expertCommand struct {
	Game string `arg:""`
	Name string `arg:""`
	configFlags
}

func (e *expertCommand) Run(c *console) error {
	g, err := e.seated(c, e.Game)
	if err != nil {
		return err
	}
	file, _, err := bot.Expert(g, e.Name, c.resources())
	if err == nil {
		_, err = c.files.Stdout.Write(file.Bytes)
	}
	return err
}
