package wire

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// SpecFile is the file in a kernel's folder that holds its [Spec].
const SpecFile = "kernel.json"

// Spec tells Jupyter how to start a kernel.
type Spec struct {
	Argv          []string          `json:"argv"`
	DisplayName   string            `json:"display_name"`
	Language      string            `json:"language"`
	InterruptMode string            `json:"interrupt_mode"`
	Env           map[string]string `json:"env"`
}

// ReadSpec reads the spec in a kernel's folder.
func ReadSpec(dir string) (Spec, error) {
	var s Spec
	path := filepath.Join(dir, SpecFile)
	data, err := os.ReadFile(path)
	if err != nil {
		return s, err
	}
	if err = json.Unmarshal(data, &s); err == nil && len(s.Argv) == 0 {
		err = errors.New("it names no program")
	}
	if err != nil {
		return s, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}
