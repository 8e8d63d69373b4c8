//go:build deployment

package docker_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os/exec"
	"os/user"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/heaplab/gclab/internal/process"
	"github.com/heaplab/gclab/internal/site"
	"github.com/heaplab/gclab/internal/testenv"
	"github.com/heaplab/gclab/notebooks"
)

const (
	hubURL    = "http://127.0.0.1:8000/"
	classSize = 10
	// readingTime is the mean pause between cells of a quick learner.
	readingTime = 5 * time.Second
)

type learner struct {
	name, password string
	uid            int
	server         api
	lesson         *lesson
	start          time.Duration
	together       []time.Duration // cell latencies when all run cells without a pause
	paced          []time.Duration
}

func addUser(t *testing.T, name string, options ...string) *learner {
	l := &learner{name: name, password: fmt.Sprint("pw-", rand.Uint64())}
	testenv.Run(t, exec.Command("useradd", append(options, "--create-home", name)...))
	chpasswd := exec.Command("chpasswd")
	chpasswd.Stdin = strings.NewReader(name + ":" + l.password)
	testenv.Run(t, chpasswd)
	account, err := user.Lookup(name)
	if err != nil {
		t.Fatal(err)
	}
	l.uid, _ = strconv.Atoi(account.Uid)
	return l
}

// logIn fills in the hub's form, and then asks for a token as the hub's Token page does.
func logIn(name, password string) (token string, err error) {
	jar, _ := cookiejar.New(nil)
	browser := &http.Client{Jar: jar}
	submit := func(method, path, body string, reply any) error {
		request, err := http.NewRequest(method, hubURL+"hub/"+path, strings.NewReader(body))
		if err != nil {
			return err
		}
		if !strings.HasPrefix(path, "api/") {
			request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		}
		for _, cookie := range jar.Cookies(request.URL) {
			if cookie.Name == "_xsrf" {
				request.Header.Set("X-XSRFToken", cookie.Value)
			}
		}
		return send(browser, request, reply)
	}
	if err := submit(http.MethodGet, "login", "", nil); err != nil {
		return "", err
	}
	if err := submit(http.MethodPost, "login?next=/hub/token", url.Values{"username": {name}, "password": {password}}.Encode(), nil); err != nil {
		return "", err
	}
	var reply struct{ Token string }
	err = submit(http.MethodPost, "api/users/"+name+"/tokens", "{}", &reply)
	return reply.Token, err
}

// arrive logs in for the first time, waits for a server and opens a lesson.
func (l *learner) arrive(t *testing.T, lesson string) error {
	began := time.Now()
	token, err := logIn(l.name, l.password)
	if err != nil {
		return err
	}
	hub := api{hubURL + "hub/", token}
	if err := hub.call(http.MethodPost, "users/"+l.name+"/server", object{}, nil); err != nil {
		return err
	}
	for {
		var model struct{ Server, Pending string }
		if err := hub.call(http.MethodGet, "users/"+l.name, nil, &model); err != nil {
			return err
		}
		if model.Server != "" {
			break
		}
		if model.Pending == "" {
			return errors.New(l.name + "'s server did not start")
		}
		time.Sleep(time.Second)
	}
	l.server = api{hubURL + "user/" + l.name + "/", token}
	l.lesson, err = l.server.open(t.Context(), "gclab-course/"+lesson)
	l.start = time.Since(began)
	return err
}

// study runs the lesson, and times the cells with statements, which it edits so that they are compiled.
func (l *learner) study(t *testing.T, meanPause time.Duration) (latencies []time.Duration, err error) {
	for _, code := range l.lesson.cells {
		time.Sleep(rand.N(2*meanPause + 1))
		edited := strings.Contains(code, "%%\n")
		if edited {
			code += fmt.Sprintf("\n_ = %d", rand.Int32())
		}
		r, err := l.lesson.run(t.Context(), code)
		if err != nil {
			return nil, err
		}
		if edited {
			latencies = append(latencies, r.took.Round(time.Millisecond))
		}
	}
	slices.Sort(latencies)
	return latencies, nil
}

func TestClass(t *testing.T) {
	var class []*learner
	for i := range classSize {
		// Names are as long as Linux allows, since a socket's path has a limit too.
		class = append(class, addUser(t, fmt.Sprint("a-learner-with-a-very-long-name", i), "--groups", "gclab"))
	}
	outsider := addUser(t, "outsider")
	everyone := func(do func(*learner) error) {
		t.Helper()
		var all errgroup.Group
		for _, l := range class {
			all.Go(func() error { return do(l) })
		}
		if err := all.Wait(); err != nil {
			t.Fatal(err)
		}
	}

	testenv.Start(t, process.Command(t.Context(), "/opt/gclab/bin/gclab-hub"))
	// The hub's own port is asked first, or the proxy would log each try.
	for _, base := range []string{"http://127.0.0.1:8081/", hubURL} {
		testenv.Eventually(t, base, func() bool { return api{base: base + "hub/"}.call(http.MethodGet, "", nil, nil) == nil })
	}

	first := site.Find(notebooks.FS)[0]
	everyone(func(l *learner) error { return l.arrive(t, first) })
	everyone(func(l *learner) (err error) { l.paced, err = l.study(t, readingTime); return err })
	peak := watchMemory(t, 250*time.Millisecond)
	everyone(func(l *learner) (err error) { l.together, err = l.study(t, 0); return err })
	peaks, idle := peak(), megabytesByUser()

	t.Logf("%d learners, %d edited cells each; latency as median / worst", classSize, len(class[0].paced))
	for i, l := range class {
		middle, last := len(l.paced)/2, len(l.paced)-1
		t.Logf("learner %d: first login %v; paced %v / %v; all at once %v / %v; memory %d MB idle, %d MB peak", i, l.start.Round(time.Second),
			l.paced[middle], l.paced[last], l.together[middle], l.together[last], idle[l.uid], peaks[l.uid])
	}
	t.Logf("hub, proxy and this test: %d MB", idle[0])

	ann, bob := class[0], class[1]
	refused := func(what string, err error, want string) {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", what, err, want)
		}
	}
	_, err := logIn(ann.name, "wrong")
	refused("a wrong password", err, "403")
	_, err = logIn(outsider.name, outsider.password)
	refused("an account outside the class", err, "403")
	refused("another learner's server", api{bob.server.base, ann.server.token}.call(http.MethodGet, "contents", nil, nil), "403")
	r, err := ann.lesson.run(t.Context(), fmt.Sprintf("%%%%\nfmt.Println(os.ReadDir(%q))", "/home/"+bob.name))
	if err != nil || !strings.Contains(r.text, "permission denied") {
		t.Errorf("another learner's files: got %q, %v", r.text, err)
	}
	if ports := testenv.Run(t, exec.Command("ss", "--listening", "--tcp", "--processes")); strings.Contains(ports, `"gclab`) {
		t.Errorf("a kernel listens where any user can subscribe:\n%s", ports)
	}

	page := testenv.StartBrowser(t).Open(t, hubURL)
	page.MustElement("#username_input").MustInput(ann.name)
	page.MustElement("#password_input").MustInput(ann.password)
	page.MustElement("#login_submit").MustClick()
	page.Until(`lesson => location.pathname.endsWith(lesson) && document.querySelector(".jp-Cell")`, first)
	page.Screenshot("after-login")
}
