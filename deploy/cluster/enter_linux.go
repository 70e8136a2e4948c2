package cluster

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"
)

// enteredVariable is set for the process that Enter starts, which also has the machine's own network as its first extra file.
const (
	enteredVariable = "IN_WONJANG_CLUSTER"
	machinesNetwork = "/proc/self/fd/3"
)

func entered() bool { return os.Getenv(enteredVariable) != "" && os.Getpid() == 1 }

// Enter runs this program again with networks, mounts and processes of its own, and calls work there.
// When that process ends, however it does, the kernel takes all of the cluster away with it.
func Enter(ctx context.Context, config Config, work func() error) error {
	if entered() {
		if err := makeOwnMounts(); err != nil {
			return fmt.Errorf("make the cluster's own mounts: %w", err)
		}
		return work()
	}
	if os.Geteuid() != 0 {
		return errors.New("a cluster needs root, for its network namespaces and its disks")
	}
	if _, err := config.tools().Cluster(ctx); err != nil { // while there is a network to fetch them from
		return err
	}
	network, err := os.Open("/proc/self/ns/net")
	if err != nil {
		return err
	}
	defer network.Close()
	self, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, self, os.Args[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = os.Stdin, os.Stdout, os.Stderr, []*os.File{network}
	cmd.Env = append(os.Environ(), enteredVariable+"=1")
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: unix.CLONE_NEWNET | unix.CLONE_NEWNS | unix.CLONE_NEWPID | unix.CLONE_NEWIPC, Pdeathsig: unix.SIGKILL}
	cmd.Cancel = func() error { return cmd.Process.Signal(unix.SIGTERM) }
	err = cmd.Run()
	if cmd.ProcessState == nil {
		return fmt.Errorf("make the cluster's namespaces: %w", err)
	}
	if !cmd.ProcessState.Success() {
		os.Exit(1) //nolint:gocritic // it has said why
	}
	return nil
}

func makeOwnMounts() error {
	unix.CloseOnExec(3)
	if err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""); err != nil { // or the machine would see the rest
		return err
	}
	return errors.Join(
		unix.Mount("proc", "/proc", "proc", 0, ""), unix.Mount("tmpfs", "/run", "tmpfs", 0, "mode=755"), unix.Mount("tmpfs", "/dev/shm", "tmpfs", 0, ""),
		// Each Patroni has a copy of these mounts, from which a disk must go when it is unmounted here.
		unix.Mount("", "/", "", unix.MS_REC|unix.MS_SHARED, ""))
}

// ListenOnMachine listens in the machine's own network, so that a person can reach the cluster.
func ListenOnMachine(ctx context.Context, address string) (net.Listener, error) {
	return listenIn(ctx, machinesNetwork, address)
}

// listenIn listens in another network namespace. A socket stays in the one where it was made.
func listenIn(ctx context.Context, namespace, address string) (net.Listener, error) {
	runtime.LockOSThread()
	own, ownErr := os.Open("/proc/thread-self/ns/net")
	other, otherErr := os.Open(namespace)
	defer own.Close()
	defer other.Close()
	if err := errors.Join(ownErr, otherErr, unix.Setns(int(other.Fd()), unix.CLONE_NEWNET)); err != nil {
		runtime.UnlockOSThread()
		return nil, fmt.Errorf("enter the network %s: %w", namespace, err)
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp4", address)
	if err := unix.Setns(int(own.Fd()), unix.CLONE_NEWNET); err != nil {
		return nil, err // and the thread stays locked, so that nothing else runs in the wrong network
	}
	runtime.UnlockOSThread()
	return listener, err
}

// dropUnsynced stops a file system as a power cut would. It writes nothing more, not even its journal.
func dropUnsynced(mount string) error {
	const shutDown, withoutFlush = 0x8004587d, 2 // EXT4_IOC_SHUTDOWN and EXT4_GOING_FLAGS_NOLOGFLUSH
	// The request stops whichever file system the folder is on, so make sure that it is a disk of its own.
	var own, parent unix.Stat_t
	if err := errors.Join(unix.Stat(mount, &own), unix.Stat(mount+"/..", &parent)); err != nil || own.Dev == parent.Dev {
		return errors.Join(fmt.Errorf("%s is not mounted", mount), err)
	}
	folder, err := os.Open(mount)
	if err != nil {
		return err
	}
	defer folder.Close()
	return unix.IoctlSetPointerInt(int(folder.Fd()), shutDown, withoutFlush)
}
