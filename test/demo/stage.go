package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/nodegate/nodegate/test/awssim"
	"github.com/nodegate/nodegate/test/controlplane"
)

// stage is what scenes play on.
type stage struct {
	cp  *controlplane.ControlPlane
	aws *awssim.Server
}

// A scene makes one point. It may rely on what earlier scenes left behind.
type scene struct {
	title string
	story string
	steps []step
}

type step interface {
	run(ctx context.Context, s *stage) error
}

func (s *stage) play(ctx context.Context, scenes []scene) error {
	for i, scene := range scenes {
		fmt.Printf("\n== %d. %s\n%s\n", i+1, scene.title, scene.story)
		for _, step := range scene.steps {
			if err := step.run(ctx, s); err != nil {
				return fmt.Errorf("scene %q: %w", scene.title, err)
			}
		}
	}
	return nil
}

// backstage is a step that stands in for what the demo does not run, such as Karpenter.
type backstage func(ctx context.Context, s *stage) error

func (b backstage) run(ctx context.Context, s *stage) error { return b(ctx, s) }

// command is a step that the user sees, and can repeat from the root of the checkout.
type command struct {
	prepare func(*stage) *exec.Cmd
	words   []string
	fails   bool
	shows   []string
	lags    bool
}

func kubectl(args ...string) command {
	return command{
		prepare: func(s *stage) *exec.Cmd { return s.cp.Kubectl(args...) },
		words:   append([]string{"kubectl"}, args...),
	}
}

func nodegate(args ...string) command {
	return command{
		prepare: func(s *stage) *exec.Cmd {
			cmd := exec.Command(binary, args...)
			cmd.Env = append(controlplane.EnvWithAWS(s.aws.Env()), "KUBECONFIG="+s.cp.Kubeconfig)
			return cmd
		},
		words: append([]string{"nodegate"}, args...),
	}
}

// showing requires each text in the output. Any run of spaces counts as one.
func (c command) showing(texts ...string) command {
	c.shows = texts
	return c
}

// refused requires the command to fail, with each text in the output.
func (c command) refused(texts ...string) command {
	c.fails = true
	return c.showing(texts...)
}

// eventually repeats a command that changes nothing, until nodegate's caches have caught up.
func (c command) eventually() command {
	c.lags = true
	return c
}

func (c command) run(ctx context.Context, s *stage) error {
	fmt.Printf("\n$ %s\n", c)
	var output string
	var fault error
	err := wait.PollUntilContextTimeout(ctx, 250*time.Millisecond, time.Minute, true, func(context.Context) (bool, error) {
		output, fault = c.execute(ctx, s)
		fault = c.verify(output, fault)
		return fault == nil || !c.lags, nil
	})
	fmt.Println(strings.TrimRight(output, "\n"))
	return cmp.Or(fault, err)
}

func (c command) execute(ctx context.Context, s *stage) (string, error) {
	var output bytes.Buffer
	cmd := c.prepare(s)
	cmd.Dir, cmd.Stdout, cmd.Stderr = controlplane.Path(), &output, &output
	if err := cmd.Start(); err != nil {
		return "", err
	}
	defer context.AfterFunc(ctx, func() { _ = cmd.Process.Kill() })()
	err := cmd.Wait()
	return output.String(), err
}

func (c command) verify(output string, err error) error {
	_, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil && c.fails:
		return fmt.Errorf("`%s` succeeded, and should have been refused", c)
	case err != nil && (!c.fails || !exited):
		return fmt.Errorf("`%s` failed: %w", c, err)
	}
	output = strings.Join(strings.Fields(output), " ")
	for _, text := range c.shows {
		if !strings.Contains(output, text) {
			return fmt.Errorf("`%s` did not show %q", c, text)
		}
	}
	return nil
}

// String is the command as a shell takes it.
func (c command) String() string {
	words := make([]string, len(c.words))
	for i, word := range c.words {
		words[i] = shellWord(word)
	}
	return strings.Join(words, " ")
}

var plainWord = regexp.MustCompile(`^[\w./=:,@-]+$`)

func shellWord(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
