// Package transport carries the HTTP requests of every provider. It holds the
// rules for credentials, retries, rate limits, redirects, deadlines and size
// caps, so that a provider only describes its forge.
//
// A provider makes one [Client] from a [Forge] and its configuration, and one
// [Conn] for each session. It then calls [Conn.JSON] and [Conn.Bytes], or gives
// [Conn.HTTPClient] to an SDK and uses the SDK inside [Conn.Call]. Every
// failure is a [*provider.Error] that does not hold the credential.
//
// What is sent again depends on what a request does:
//
//   - A read (GET, HEAD, OPTIONS, or any request under [ReadOnly]) is retried
//     after a 5xx, a time-out or a reply cut short, and in the end fails with
//     [provider.ErrUnavailable].
//   - A write under [Repeatable] is retried likewise, and in the end fails with
//     [provider.ErrUnknownOutcome].
//   - Any other write is resent only if the forge provably did not act on it:
//     no connection was made, or it was refused for a rate limit or a token too
//     new. Otherwise it fails at once with [provider.ErrUnknownOutcome].
//
// No request leaves the origin of the base URL, whatever a redirect or a paging
// link says.
package transport
