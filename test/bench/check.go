package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/yaml"
)

const faultEvery = 100

// checkCases time `nodegate check` and `gator test` on one YAML file.
func checkCases() []benchCase {
	return bySize("check", []int{1, 5000, 50_000}, 200, func(ctx context.Context, b *bench, count int) (err error) {
		dir, err := os.MkdirTemp("", "nodegate-bench-")
		if err != nil {
			return err
		}
		defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
		input, err := writeManifests(b.generator(), filepath.Join(dir, "classes.yaml"), count)
		if err != nil {
			return err
		}
		nodegate := command{
			name:  "nodegate",
			argv:  []string{b.nodegate, "check", "-f", input.path, "--kubernetes-version=1.34", "-o", "json"},
			judge: input.judgeCheck,
		}
		gator := command{name: "gator", argv: []string{b.peers.gator, "test", "-f", b.peers.rules, "-f", input.path, "-o", "json"}, judge: input.judgeGator}
		return b.compare(ctx, fmt.Sprintf("Manifests: %d; faulty: %d", count, len(input.faulty)), usualRounds, nodegate.contender(), gator.contender())
	})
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
			g.spoil(&class.Spec)
			m.faulty = append(m.faulty, class.Name)
		}
		var err error
		if documents[i], err = yaml.Marshal(class); err != nil {
			return m, err
		}
	}
	return m, os.WriteFile(path, bytes.Join(documents, []byte("---\n")), 0o600)
}

func (m manifests) judgeExit(exitCode int) error {
	if want := min(len(m.faulty), 1); exitCode != want {
		return fmt.Errorf("exit code %d, want %d", exitCode, want)
	}
	return nil
}

func (m manifests) judgeGator(stdout []byte, exitCode int) error {
	var violations []struct{ ViolatingObject metav1.PartialObjectMetadata }
	if err := cmp.Or(m.judgeExit(exitCode), json.Unmarshal(stdout, &violations)); err != nil {
		return err
	}
	denied := sets.New[string]()
	for _, v := range violations {
		denied.Insert(v.ViolatingObject.Name)
	}
	if !denied.Equal(sets.New(m.faulty...)) {
		return fmt.Errorf("it denied %v, want %v", sets.List(denied), m.faulty)
	}
	return nil
}

func (m manifests) judgeCheck(stdout []byte, exitCode int) error {
	var report struct {
		Results []struct{ Name, Verdict string }
	}
	if err := cmp.Or(m.judgeExit(exitCode), json.Unmarshal(stdout, &report)); err != nil {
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
