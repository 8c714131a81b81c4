package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/nodegate/nodegate/test/controlplane"
)

const (
	pidFile        = "pid"
	logFile        = "manager.log"
	envFile        = "env"
	kubeconfigFile = "kubeconfig"
	readyFile      = "ready"
)

// folder is .demo, locked by one demo at a time.
type folder struct{ dir *os.File }

func claimFolder() (*folder, error) {
	path := controlplane.Path(".demo")
	if err := os.MkdirAll(path, 0o700); err != nil {
		return nil, err
	}
	dir, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(dir.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
		return nil, errors.Join(fmt.Errorf("another demo is using %s: %w", path, err), dir.Close())
	}
	f := &folder{dir}
	return f, errors.Join(f.clear(), f.write(pidFile, fmt.Sprintln(os.Getpid())))
}

// release leaves only the log.
func (f *folder) release() error { return errors.Join(f.clear(), f.dir.Close()) }

func (f *folder) clear() (err error) {
	for _, name := range []string{readyFile, kubeconfigFile, envFile, pidFile} {
		err = errors.Join(err, os.RemoveAll(f.path(name)))
	}
	return err
}

// whileWanted also ends the context when the pid file goes. Make does not pass
// on a SIGINT sent to it alone, but it does delete its target, which is that file.
func (f *folder) whileWanted(ctx context.Context) context.Context {
	ctx, cancel := context.WithCancel(ctx)
	go wait.UntilWithContext(ctx, func(context.Context) {
		if _, err := os.Stat(f.path(pidFile)); errors.Is(err, fs.ErrNotExist) {
			cancel()
		}
	}, 200*time.Millisecond)
	return ctx
}

func (f *folder) path(name string) string { return filepath.Join(f.dir.Name(), name) }

func (f *folder) write(name, content string) error {
	return os.WriteFile(f.path(name), []byte(content), 0o600)
}
