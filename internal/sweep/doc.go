// Package sweep holds only tests. They post one review through the real
// providers, make every request go wrong in every way, run again as a job queue
// would, and then audit what the forge holds.
//
// A schedule is a scenario on one forge under one preset, with its faults. Each
// runs in a testing/synctest bubble where requests arrive in a fixed order, so
// the name of a failed schedule is enough to repeat it:
//
//	go test ./internal/sweep -run 'EveryFault/gitea/default/later_post_approves' -v
//
// By default a seeded sample runs, in which every scenario meets every kind of
// fault on every forge. With REVIEWPOST_EXHAUSTIVE=1, each fault strikes every
// request. With -wide, every scenario also runs under every preset, with ten
// times the seeds, which takes minutes.
package sweep
