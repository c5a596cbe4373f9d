// Package botname decides which name a call goes by. In go the host's options, the
// verdict's tool and the names that the account has posted under; out comes a name.
package botname
