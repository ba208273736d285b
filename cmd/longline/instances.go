package main

import (
	"fmt"
	"strings"

	"longline/encoding/files"
	"longline/encoding/wire"
)

// readInstances returns those of a file as they are decoded, or only the one of that number, from 1.
func readInstances(f *files.Files, path string, format files.Format, number *int) ([]any, error) {
	tree, err := f.Read(path, format)
	if err != nil {
		return nil, err
	}
	if tree == nil {
		return nil, fmt.Errorf("%s: the file is empty, but for any comments", path)
	}
	var file struct {
		Instances []any `json:"instances" single:"true" wrapped:"instances"`
	}
	if err := wire.Bind("file", map[string]any{"instances": tree}, &file); err != nil {
		return nil, fmt.Errorf("%s: %s", path, strings.ReplaceAll(err.Error(), "file.", ""))
	}
	switch count := len(file.Instances); {
	case count == 0:
		return nil, fmt.Errorf("%s: it holds no instances", path)
	case number == nil:
		return file.Instances, nil
	case *number < 1 || *number > count:
		return nil, fmt.Errorf("%s: --instance is %d, but must be 1 to %d", path, *number, count)
	}
	return file.Instances[*number-1 : *number], nil
}
