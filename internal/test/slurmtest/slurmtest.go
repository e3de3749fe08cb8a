// Package slurmtest starts a real Slurm of one node for a test, on loopback.
package slurmtest

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/benchcut/benchcut/internal/test/testenv"
)

// The node has four cores whatever the machine has. Jobs go to the partition main unless told.
const configuration = `ClusterName=test
SlurmctldHost=%[1]s(%[2]s)
SlurmctldPort=%[3]d
SlurmdPort=%[4]d
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=%[5]s
SlurmdUser=%[5]s
AuthType=auth/none
CredType=cred/none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
StateSaveLocation=%[6]s/state
SlurmdSpoolDir=%[6]s/spool
SlurmctldPidFile=%[6]s/slurmctld.pid
SlurmdPidFile=%[6]s/slurmd.pid
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
MessageTimeout=60
KillWait=2
ReturnToService=2
NodeName=node NodeHostname=%[1]s NodeAddr=%[2]s CPUs=4
PartitionName=main Nodes=node Default=YES
PartitionName=other Nodes=node
`

// Start runs slurmctld and slurmd until the test ends, and sets SLURM_CONF for it.
func Start(t *testing.T) {
	t.Helper()
	host, address := loopbackHost(t)
	self, err := user.Current()
	testenv.OK(t, err)
	dir, err := os.MkdirTemp("", "slurm") // t.TempDir's names are too long for slurmd's sockets
	testenv.OK(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	// Debian has the daemons in a folder that only root has on PATH.
	t.Setenv("PATH", os.Getenv("PATH")+string(os.PathListSeparator)+"/usr/sbin")
	ports := testenv.FreePorts(t, address, 2)
	testenv.WriteFile(t, filepath.Join(dir, "plugstack.conf"), "")
	t.Setenv("SLURM_CONF", testenv.WriteFile(t, filepath.Join(dir, "slurm.conf"),
		fmt.Sprintf(configuration, host, address, ports[0], ports[1], self.Username, dir)))

	for _, line := range [][]string{{"slurmctld", "-D", "-i"}, {"slurmd", "-D", "-N", "node"}} {
		daemon := exec.Command(testenv.Tool(t, line[0]), line[1:]...)
		daemon.Dir = dir
		testenv.Daemon(t, daemon)
	}
	await(t, "idle", "sinfo", "--noheader", "--partition=main", "--format=%t")
	// A job's processes outlive slurmd.
	t.Cleanup(func() {
		if out, err := exec.Command("scancel", "--user="+self.Username).CombinedOutput(); err != nil {
			t.Errorf("scancel: %v: %s", err, out)
		}
		Drain(t)
	})
}

// Drain waits until no job is queued or running.
func Drain(t *testing.T) {
	t.Helper()
	await(t, "", "squeue", "--noheader")
}

// await runs a program until it prints what is wanted. It may fail meanwhile: the controller may not be up yet.
func await(t *testing.T, want, program string, args ...string) {
	t.Helper()
	testenv.Await(t, 3*time.Minute, 200*time.Millisecond, func() error {
		out, err := exec.Command(testenv.Tool(t, program), args...).Output()
		if err == nil && strings.TrimSpace(string(out)) != want {
			return fmt.Errorf("%s prints %q, want %q", program, out, want)
		}
		return err
	})
}

// loopbackHost refuses a machine on which the daemons, which ask for no credentials, could be
// reached from outside: they listen on the address of the host's name.
func loopbackHost(t *testing.T) (host, address string) {
	t.Helper()
	host, _ = os.Hostname() // an empty name fails below
	ips, err := net.DefaultResolver.LookupIP(t.Context(), "ip4", host)
	if err != nil || slices.ContainsFunc(ips, func(ip net.IP) bool { return !ip.IsLoopback() }) {
		t.Fatalf("this test needs the host's name, %q, to stand for a loopback address in /etc/hosts: got %v, %v",
			host, ips, err)
	}
	host, _, _ = strings.Cut(host, ".")
	return host, ips[0].String()
}
