//go:build system

package deploy_test

import (
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// installation does a kubelet's work with local processes. Commands, arguments, variables, files, probes and
// hooks are the rendered chart's. It replaces three things: a pod's 0.0.0.0 and its DNS name become a loopback
// address, and a mount path becomes a temporary folder.
type installation struct {
	t *testing.T
	// files holds the ConfigMaps and Secrets, by kind and name.
	files     map[string]map[string]string
	workloads map[string]object
	dns       map[string]string
	pods      map[string][]*pod
	// tasks are the Jobs and Pods that run to their end, by component.
	tasks map[string]task

	mutex sync.Mutex
	// endpoints are the addresses behind the gateways' Service.
	endpoints []string
}

type pod struct {
	*process
	sidecars         []*process
	name, host, zone string
	// volumes is where the pod's volumes are, and outlives it.
	volumes string
	spec    podSpec
	local   *strings.Replacer
}

var (
	zones      = []string{"a", "b", "c"}
	roles      = []string{"gateway", "projector", "coordinator"}
	components = append(slices.Clone(roles), "nats")
)

// install waits until every pod is ready. NATS goes first, where a kubelet would restart the roles until it answers.
// secrets are those that the operator makes by hand.
func install(t *testing.T, secrets map[string]map[string]string, flags ...string) *installation {
	in := &installation{t: t, files: map[string]map[string]string{}, workloads: map[string]object{},
		dns: map[string]string{}, pods: map[string][]*pod{}, tasks: map[string]task{}}
	in.files["Secret/"+release] = newKeys()
	for name, data := range secrets {
		in.files["Secret/"+name] = data
	}
	for _, object := range documents[object](t, render(t, append(flags, "--set", "gateway.autoscaling.enabled=false")...)) {
		in.add(object)
	}
	in.launchAll(in.pods["nats"])
	in.launchRoles()
	return in
}

func (in *installation) launchRoles() {
	in.launchAll(slices.Concat(in.pods["gateway"], in.pods["projector"], in.pods["coordinator"]))
	in.route(in.pods["gateway"])
}

func (in *installation) launchAll(pods []*pod) {
	for _, p := range pods {
		in.launch(p)
	}
	for _, p := range pods {
		in.waitUntilReady(p)
	}
}

// newKeys is the Secret that the manual has an operator make.
func newKeys() map[string]string {
	keys := map[string]string{}
	for _, name := range []string{"token-key", "core-password", "gateway-password", "route-password", "system-password"} {
		// NATS would read a bare 12e3 as a number.
		keys[name] = "12e3" + rand.Text() + rand.Text()
	}
	return keys
}

func (in *installation) add(object object) {
	component := strings.TrimPrefix(object.Metadata.Name, release+"-")
	switch object.Kind {
	case "Pod":
		in.tasks[component] = task{container: object.Spec.Containers[0]}
	case "Job":
		in.tasks[component] = task{container: object.Spec.Template.Spec.Containers[0], retries: object.Spec.BackoffLimit}
	case "ConfigMap":
		in.files[object.Kind+"/"+object.Metadata.Name] = object.Data
	case "Deployment", "StatefulSet":
		in.workloads[component] = object
		for i := range object.Spec.Replicas {
			in.pods[component] = append(in.pods[component], in.newPod(object, i))
		}
	}
}

func (in *installation) newPod(workload object, index int) *pod {
	p := &pod{name: fmt.Sprint(workload.Metadata.Name, "-", index), host: newHost(), volumes: in.t.TempDir(), spec: workload.Spec.Template.Spec}
	p.zone = zones[index%len(zones)]
	if service := workload.Spec.ServiceName; service != "" {
		in.dns[p.name+"."+service+"."+namespace+".svc"] = p.host
	}
	return p
}

func (in *installation) launch(p *pod) {
	container := p.spec.Containers[0]
	replacements := []string{"0.0.0.0", p.host}
	for name, host := range in.dns {
		replacements = append(replacements, name, host)
	}
	for _, mount := range container.Mounts {
		replacements = append(replacements, mount.Path, filepath.Join(p.volumes, mount.Path))
	}
	p.local = strings.NewReplacer(replacements...)
	in.mount(p)
	command := localCommand(slices.Concat(container.Command, container.Args), p.local)
	command.Env = in.environment(p)
	p.process, p.sidecars = start(in.t, p.name, command), nil
	for _, sidecar := range p.spec.Containers[1:] {
		script := exec.Command(sidecar.Command[0], sidecar.Command[1], p.local.Replace(sidecar.Args[0]))
		script.Env = []string{"PATH=" + rootfs + ":" + os.Getenv("PATH")}
		p.sidecars = append(p.sidecars, start(in.t, p.name+"'s sidecar", script))
	}
}

func (in *installation) mount(p *pod) {
	for _, mount := range p.spec.Containers[0].Mounts {
		dir := filepath.Join(p.volumes, mount.Path)
		require.NoError(in.t, os.MkdirAll(dir, 0o755))
		for _, volume := range p.spec.Volumes {
			if volume.Name != mount.Name {
				continue
			}
			for name, content := range in.files["ConfigMap/"+volume.ConfigMap.Name] {
				write(in.t, filepath.Join(dir, name), p.local.Replace(content))
			}
			for name, content := range in.files["Secret/"+volume.Secret.Name] {
				write(in.t, filepath.Join(dir, name), content)
			}
		}
	}
}

func (in *installation) environment(p *pod) []string {
	var environment, references []string
	for _, source := range p.spec.Containers[0].EnvFrom {
		for name, value := range in.files["Secret/"+source.Secret.Name] {
			environment = append(environment, name+"="+value)
		}
	}
	for _, variable := range p.spec.Containers[0].Env {
		value := p.local.Replace(strings.NewReplacer(references...).Replace(variable.Value))
		if secret := variable.From.Secret; secret.Name != "" {
			value = in.files["Secret/"+secret.Name][secret.Key]
		} else if variable.From.Field.Path == "metadata.name" {
			value = p.name
		} else if variable.From.Field.Path == "metadata.labels['"+zoneLabel+"']" {
			value = p.zone
		}
		require.NotEmpty(in.t, value, variable.Name)
		environment = append(environment, variable.Name+"="+value)
		references = append(references, "$("+variable.Name+")", value)
	}
	return environment
}

type task struct {
	container container
	retries   int
}

// runTask runs a Job or a test's Pod to its end, as often as Kubernetes would, and gives what it wrote last.
func (in *installation) runTask(component string) (string, error) {
	for try, task := 0, in.tasks[component]; ; try++ {
		said, err := in.runContainer(task.container)
		if err == nil || try == task.retries {
			return said, err
		}
		in.t.Logf("%s is run again after: %s", component, said)
	}
}

func (in *installation) runContainer(task container) (string, error) {
	var replacements []string
	for name, host := range in.dns {
		replacements = append(replacements, name, host)
	}
	if len(in.pods["gateway"]) > 0 {
		replacements = append(replacements, release+"."+namespace+".svc:80", in.service())
	}
	p := &pod{spec: podSpec{Containers: []container{task}}, local: strings.NewReplacer(replacements...)}
	command := localCommand(slices.Concat(task.Command, task.Args), p.local)
	command.Env = in.environment(p)
	output, err := command.CombinedOutput()
	return string(output), err
}

// destroy kills every pod at once.
func (in *installation) destroy() {
	for _, pods := range in.pods {
		for _, p := range pods {
			_ = p.command.Process.Kill()
			<-p.exited
		}
	}
}

// address gives the address of a named port.
func (p *pod) address(name string) string {
	for _, port := range p.spec.Containers[0].Ports {
		if port.Name == name {
			return fmt.Sprint(p.host, ":", port.Number)
		}
	}
	return p.host + ":0"
}

func (in *installation) waitUntilReady(p *pod) {
	container := p.spec.Containers[0]
	for _, probe := range []probe{container.Startup, container.Liveness, container.Readiness} {
		eventually(in.t, func() error {
			p.mustRun(in.t)
			_, err := get("http://" + p.address(probe.Get.Port) + probe.Get.Path)
			return err
		})
	}
}

func (in *installation) stop(p *pod) {
	hook := p.spec.Containers[0].Lifecycle.PreStop
	time.Sleep(time.Duration(hook.Sleep.Seconds) * time.Second)
	if hook.Exec.Command != nil {
		output, err := localCommand(hook.Exec.Command, p.local).CombinedOutput()
		require.NoError(in.t, err, "%s", output)
	}
	for _, container := range append(p.sidecars, p.process) {
		container.terminate(in.t, time.Duration(p.spec.GraceSeconds)*time.Second)
	}
}

// replace is one step of a rolling update. A Deployment starts the new pod before it stops the old one,
// and a StatefulSet starts it afterwards, on the same volumes.
func (in *installation) replace(component string, index int) {
	workload, old := in.workloads[component], in.pods[component][index]
	if workload.Kind == "StatefulSet" {
		in.stop(old)
		in.launch(old)
		in.waitUntilReady(old)
		return
	}
	next := in.newPod(workload, index)
	in.launch(next)
	in.waitUntilReady(next)
	in.pods[component][index] = next
	in.route(in.pods["gateway"])
	in.stop(old)
}

func (in *installation) route(gateways []*pod) {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	in.endpoints = nil
	for _, gateway := range gateways {
		in.endpoints = append(in.endpoints, gateway.address("http"))
	}
}

// service picks a gateway, each in turn.
func (in *installation) service() string {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	in.endpoints = append(in.endpoints[1:], in.endpoints[0])
	return in.endpoints[0]
}
