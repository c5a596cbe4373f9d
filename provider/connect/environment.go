package connect

import "strings"

// An environment is what the host's variables say.
type environment struct {
	getenv func(string) string

	// job is the CI job that is running. Its system is empty outside CI.
	job job

	// servers are those that the variables name, the job's first.
	servers []server
}

func readEnvironment(getenv func(string) string) environment {
	env := environment{getenv: func(name string) string {
		if getenv == nil {
			return ""
		}
		return strings.TrimSpace(getenv(name))
	}}
	env.job = readJob(env.getenv)
	if env.job.server.kind != "" {
		env.servers = append(env.servers, env.job.server)
	}
	for _, named := range []struct {
		kind     Kind
		variable string
	}{
		{GitHub, "GH_HOST"}, {GitLab, "GITLAB_HOST"}, {Gitea, "GITEA_HOST"}, {AzureDevOps, "SYSTEM_COLLECTIONURI"},
	} {
		if s, err := newServer(named.kind, env.getenv(named.variable)); err == nil {
			env.servers = append(env.servers, s)
		}
	}
	return env
}
