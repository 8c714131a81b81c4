package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"sigs.k8s.io/yaml"
)

const faultEvery = 100

// checkSuite times `nodegate check` on one YAML file.
func checkSuite(ctx context.Context, b *bench) (err error) {
	dir, err := os.MkdirTemp("", "nodegate-bench-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()

	for _, count := range []int{1, sized(b, 5000, 200), sized(b, 50_000, 400)} {
		input, err := writeManifests(b.generator(), filepath.Join(dir, "classes.yaml"), count)
		if err != nil {
			return err
		}
		nodegate := command{
			name:  "nodegate",
			argv:  []string{b.nodegate, "check", "-f", input.path, "--kubernetes-version=1.34", "-o", "json"},
			judge: input.judgeCheck,
		}
		title := fmt.Sprintf("Manifests: %d; faulty: %d", count, len(input.faulty))
		if err := b.compare(ctx, title, nodegate.contender()); err != nil {
			return err
		}
	}
	return nil
}

// manifests is a file of node classes, with the names of those that must be denied.
type manifests struct {
	path   string
	count  int
	faulty []string
}

func writeManifests(g generator, path string, count int) (manifests, error) {
	m := manifests{path: path, count: count}
	documents := make([][]byte, count)
	for i := range documents {
		class := g.class(i, typical)
		if i%faultEvery == faultEvery-1 {
			g.spoil(class)
			m.faulty = append(m.faulty, class.Name)
		}
		var err error
		if documents[i], err = yaml.Marshal(class); err != nil {
			return m, err
		}
	}
	return m, os.WriteFile(path, bytes.Join(documents, []byte("---\n")), 0o600)
}

func (m manifests) judgeCheck(stdout []byte, exitCode int) error {
	if want := min(len(m.faulty), 1); exitCode != want {
		return fmt.Errorf("exit code %d, want %d", exitCode, want)
	}
	var report struct {
		Results []struct{ Name, Verdict string }
	}
	if err := json.Unmarshal(stdout, &report); err != nil {
		return err
	}
	var denied []string
	for _, result := range report.Results {
		if result.Verdict == "deny" {
			denied = append(denied, result.Name)
		}
	}
	if len(report.Results) != m.count || !slices.Equal(denied, m.faulty) {
		return fmt.Errorf("of %d results it denied %v, want %v of %d", len(report.Results), denied, m.faulty, m.count)
	}
	return nil
}
