package fakeforge

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strconv"
)

// Client returns a client that hands every request to the server, whatever its
// host, with no socket.
func (s *Server) Client() *http.Client { return &http.Client{Transport: inProcess{s}} }

// ServeHTTP serves a request that came over a real connection.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	out, err := s.exchange(r, body)
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	maps.Copy(w.Header(), out.header)
	if out.body.Len() > 0 {
		// A body shorter than this makes net/http drop the connection.
		w.Header().Set("Content-Length", strconv.Itoa(out.body.Len()))
	}
	w.WriteHeader(out.status)
	_, _ = io.Copy(w, out)
}

type inProcess struct{ server *Server }

func (t inProcess) RoundTrip(r *http.Request) (*http.Response, error) {
	var body []byte
	if r.Body != nil {
		defer r.Body.Close()
		var err error
		if body, err = io.ReadAll(r.Body); err != nil {
			return nil, err
		}
	}
	if err := r.Context().Err(); err != nil {
		return nil, err
	}
	received := r.Clone(r.Context())
	received.Host, received.RequestURI = cmp.Or(r.Host, r.URL.Host), r.URL.RequestURI()
	out, err := t.server.exchange(received, body)
	if err = cmp.Or(err, r.Context().Err()); err != nil {
		return nil, err
	}
	return &http.Response{
		Status:     fmt.Sprintf("%d %s", out.status, http.StatusText(out.status)),
		StatusCode: out.status,
		Proto:      "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1,
		Header:        out.header,
		Body:          io.NopCloser(out),
		ContentLength: int64(out.body.Len()),
		Request:       r,
	}, nil
}

// A reply is a response held back so that a fault can spoil it. The fake writes
// it, then the client reads it.
type reply struct {
	status int
	header http.Header
	body   bytes.Buffer

	// cut makes reading fail after half of the body.
	cut  bool
	sent int
}

func (r *reply) Header() http.Header { return r.header }

func (r *reply) WriteHeader(status int) { r.status = cmp.Or(r.status, status) }

func (r *reply) Write(p []byte) (int, error) {
	r.WriteHeader(http.StatusOK)
	return r.body.Write(p)
}

func (r *reply) Read(p []byte) (int, error) {
	data, end := r.body.Bytes(), io.EOF
	if r.cut {
		data, end = data[:len(data)/2], io.ErrUnexpectedEOF
	}
	if r.sent == len(data) {
		return 0, end
	}
	n := copy(p, data[r.sent:])
	r.sent += n
	return n, nil
}
