package inspect

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"io/fs"
	"net/http"
	"net/url"
	"strings"

	"github.com/lockstep/lockstep/internal/harness/inspect/talk"
	"github.com/lockstep/lockstep/internal/harness/report"
)

//go:embed static
var static embed.FS

const maxRequest = 1 << 20

// Handler serves the page and answers its questions. It trusts every request, so it belongs behind a Gate.
func (s *Session) Handler() http.Handler {
	files, _ := fs.Sub(static, "static") // the name is a constant
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(files))
	for name, handler := range map[string]http.HandlerFunc{
		"status": answering(s.status), "lanes": answering(s.lanes), "source": answering(s.source),
		"tick": answering(s.tick), "locate": answering(s.locate), "search": answering(s.search), "diff": answering(s.diff), "picture": s.picture,
		"series": answering(s.series), "find": answering(s.find), "writer": answering(s.writer),
		"why": answering(s.startWhy), "edits": answering(s.setEdits), "save": answering(s.save),
	} {
		mux.Handle("POST /api/"+name, handler)
	}
	return mux
}

func answering[In, Out any](answer func(context.Context, In) (Out, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var out Out
		in, err := decode[In](w, r)
		if err == nil {
			out, err = answer(r.Context(), in)
		}
		if err != nil {
			refuse(w, err)
			return
		}
		send(w, http.StatusOK, out)
	}
}

func decode[In any](w http.ResponseWriter, r *http.Request) (in In, err error) {
	err = json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequest)).Decode(&in)
	return in, err
}

func send[Out any](w http.ResponseWriter, code int, out Out) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(code)
	_ = json.NewEncoder(w).Encode(out) // the page may have gone
}

type refusal struct {
	Error string          `json:"error"`
	Stop  *report.Finding `json:"stop,omitempty"`
}

func refuse(w http.ResponseWriter, err error) {
	out, code := refusal{Error: err.Error()}, http.StatusBadRequest
	if stop, ok := errors.AsType[*stopped](err); ok {
		out.Stop = new(shortFinding(stop.Finding))
	} else if errors.Is(err, errPending) {
		code = http.StatusAccepted
	}
	send(w, code, out)
}

// picture sends raw pixels, since packing them would take longer than all the rest of a step.
func (s *Session) picture(w http.ResponseWriter, r *http.Request) {
	var a *talk.Answer
	at, err := decode[where](w, r)
	if err == nil {
		a, err = s.draw(at)
	}
	if err != nil {
		refuse(w, err)
		return
	}
	description, _ := json.Marshal(a.Picture) // plain data
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Picture", url.PathEscape(string(description)))
	_, _ = w.Write(a.Blobs[0])
}

func (s *Session) draw(at where) (*talk.Answer, error) {
	r, err := s.run(at.Run)
	if err != nil {
		return nil, err
	}
	file, _, err := r.source(at.Tick)
	if err != nil {
		return nil, err
	}
	if stop := r.drawStop.Load(); stop != nil {
		return nil, stop
	}
	a, err := r.viewer.ask(talk.Question{File: file, Draw: &at.Tick})
	if stop, ok := errors.AsType[*stopped](err); ok && strings.HasPrefix(stop.Message, string(report.Draw)) {
		r.drawStop.Store(stop)
	}
	return a, err
}
