package testenv

import (
	"context"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

// Await asks ready at intervals until it returns nil. Once patience is over, its error fails the test.
func Await(t testing.TB, patience, interval time.Duration, ready func() error) {
	t.Helper()
	deadline := time.Now().Add(patience)
	for err := ready(); err != nil; err = ready() {
		if time.Now().After(deadline) {
			t.Fatal(err)
		}
		time.Sleep(interval)
	}
}

// FreePorts finds distinct ports on which nothing listens.
func FreePorts(t testing.TB, address string, count int) (ports []int) {
	t.Helper()
	for range count {
		listener, err := net.Listen("tcp", address+":0")
		OK(t, err)
		defer listener.Close()
		ports = append(ports, listener.Addr().(*net.TCPAddr).Port)
	}
	return ports
}

// Daemon runs a command until the test ends, and shows the end of its log if the test fails. The
// context that it returns is done once the program has ended.
func Daemon(t testing.TB, cmd *exec.Cmd) context.Context {
	t.Helper()
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	OK(t, err)
	defer log.Close()
	cmd.Stdout, cmd.Stderr = log, log
	OK(t, cmd.Start())
	running, ended := context.WithCancelCause(context.Background())
	go func() { ended(cmd.Wait()) }()
	t.Cleanup(func() {
		_ = cmd.Process.Signal(syscall.SIGTERM) // it may have ended by itself
		defer time.AfterFunc(15*time.Second, func() { _ = cmd.Process.Kill() }).Stop()
		<-running.Done()
		if text := ReadFile(t, log.Name()); t.Failed() {
			t.Logf("the log of %s ends:\n%s", cmd.Path, text[max(0, len(text)-4000):])
		}
	})
	return running
}
