package testenv

import (
	"crypto/rand"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/heaplab/gclab/internal/launch"
	"github.com/heaplab/gclab/internal/notebook"
	"github.com/heaplab/gclab/internal/process"
)

// Patience is how long a test waits for anything. It is generous because a machine may be busy and its caches cold.
const Patience = 3 * time.Minute

// Eventually waits until done reports true.
func Eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(Patience); !done(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// JupyterEnv is this process's environment, with all of Jupyter's folders moved to temporary ones.
func JupyterEnv(t testing.TB) []string {
	t.Helper()
	dir := t.TempDir()
	if err := launch.DisableNews(filepath.Join(dir, "config")); err != nil {
		t.Fatal(err)
	}
	return append(os.Environ(),
		"JUPYTER_DATA_DIR="+filepath.Join(dir, "data"),
		"JUPYTER_CONFIG_DIR="+filepath.Join(dir, "config"),
		"JUPYTER_RUNTIME_DIR="+filepath.Join(dir, "runtime"),
		"JUPYTER_PREFER_ENV_PATH=0",
		"IPYTHONDIR="+filepath.Join(dir, "ipython"))
}

// KernelEnv is a [JupyterEnv] in which "gclab install" has registered the kernels.
func KernelEnv(t testing.TB) []string {
	t.Helper()
	install := exec.Command(Gclab(t), "install")
	install.Env = JupyterEnv(t)
	Run(t, install)
	return install.Env
}

// Frontend is a Jupyter web application.
type Frontend string

// The front ends that gclab supports.
const (
	JupyterLab Frontend = "lab"
	Notebook7  Frontend = "notebook"
)

// Jupyter is a real server on loopback, which stops when the test ends.
type Jupyter struct {
	Dir      string // the folder that it serves
	Env      []string
	URL      string // ends in a slash
	Token    string
	frontend Frontend
}

// StartJupyter serves an empty folder. The environment comes from [KernelEnv], or from [JupyterEnv] if no cell will run.
func StartJupyter(t testing.TB, frontend Frontend, env []string) *Jupyter {
	t.Helper()
	j := &Jupyter{Dir: t.TempDir(), Env: env, Token: rand.Text(), frontend: frontend}
	runtimeDir := t.TempDir()
	server := process.Command(t.Context(), Need(t, "jupyter-"+string(frontend)), "--no-browser", "--allow-root",
		"--ip=127.0.0.1", "--port=0", "--ServerApp.root_dir="+j.Dir, "--expose-app-in-browser", "--LabApp.extension_manager=readonly")
	server.Env = append(env[:len(env):len(env)], "JUPYTER_TOKEN="+j.Token, "JUPYTER_RUNTIME_DIR="+runtimeDir)
	Start(t, server)
	Eventually(t, "Jupyter to answer", func() bool {
		j.URL = launch.Listening(runtimeDir)
		return j.URL != ""
	})
	return j
}

// Start starts a command made by [process.Command] from the test's context, and returns the path of its log.
// When the test ends it waits for the command, and prints the log if the test failed.
func Start(t testing.TB, cmd *exec.Cmd) (log string) {
	t.Helper()
	file, err := os.Create(filepath.Join(t.TempDir(), "log"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	cmd.Stdout, cmd.Stderr = file, file
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = cmd.Wait() // it was told to stop, so its status says nothing
		if t.Failed() {
			text, _ := os.ReadFile(file.Name())
			t.Logf("%s:\n%s", cmd, text)
		}
	})
	return file.Name()
}

// Add saves a notebook in the served folder. It is untrusted until [Jupyter.Trust].
func (j *Jupyter) Add(t testing.TB, name string, nb *notebook.Notebook) {
	t.Helper()
	if err := nb.WriteFile(filepath.Join(j.Dir, name)); err != nil {
		t.Fatal(err)
	}
}

// Trust signs a notebook, so that the scripts in its stored outputs run.
func (j *Jupyter) Trust(t testing.TB, name string) {
	t.Helper()
	trust := exec.Command(Need(t, "jupyter-trust"), filepath.Join(j.Dir, name))
	trust.Env = j.Env
	Run(t, trust)
}

// Address opens the named notebook, alone and logged in.
func (j *Jupyter) Address(name string) string {
	path := (&url.URL{Path: name}).EscapedPath()
	if j.frontend == Notebook7 {
		return j.URL + "notebooks/" + path + "?token=" + j.Token
	}
	return j.URL + "lab/workspaces/" + rand.Text() + "/tree/" + path + "?token=" + j.Token
}
