package files

import (
	"context"
	_ "embed"
	"errors"
	"io"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/agentdeck/agentdeck/hosts"
	"github.com/agentdeck/agentdeck/internal/api"
)

const convertTimeout = time.Minute

//go:embed office.xcu
var officeProfile []byte

// importFilter names LibreOffice's reader for a kind of document. Left to guess, it would take HTML under any name.
func importFilter(name string) string {
	return map[string]string{
		".doc": "MS Word 97", ".docx": "MS Word 2007 XML", ".odt": "writer8", ".rtf": "Rich Text Format",
		".xls": "MS Excel 97", ".xlsx": "Calc MS Excel 2007 XML", ".ods": "calc8",
		".ppt": "MS PowerPoint 97", ".pptx": "Impress MS PowerPoint 2007 XML", ".odp": "impress8",
	}[strings.ToLower(path.Ext(name))]
}

func isOffice(name string) bool { return importFilter(name) != "" }

// Office turns documents into PDF, one at a time, with the LibreOffice on this computer.
type Office struct {
	host     *hosts.Host
	programs []string
	turn     chan struct{}
}

// NewOffice returns a converter. LibreOffice is looked for each time, so it can be installed later.
func NewOffice(local *hosts.Host) *Office {
	return &Office{
		host: local, turn: make(chan struct{}, 1),
		programs: []string{"soffice", "libreoffice", "/Applications/LibreOffice.app/Contents/MacOS/soffice"},
	}
}

func (o *Office) find(ctx context.Context) (string, error) {
	for _, candidate := range o.programs {
		if program, err := o.host.LookPath(ctx, candidate); err == nil {
			return program, nil
		}
	}
	return "", api.Errorf(api.CodeUnavailable, "Previewing this needs LibreOffice, which isn't installed on the computer that runs Agent Deck.")
}

// PDF converts a copy of a document, in a scratch folder and with a profile that is thrown away.
func (o *Office) PDF(ctx context.Context, root Root, name string) ([]byte, error) {
	if !isOffice(name) {
		return nil, api.Errorf(api.CodeBadRequest, "That is not an Office document.")
	}
	program, err := o.find(ctx)
	if err != nil {
		return nil, err
	}
	select {
	case o.turn <- struct{}{}:
		defer func() { <-o.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	document, err := readDocument(ctx, root, name)
	if err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "adeck-office")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	profile, input := filepath.Join(scratch, "profile"), filepath.Join(scratch, "document"+strings.ToLower(path.Ext(name)))
	err = errors.Join(
		os.MkdirAll(filepath.Join(profile, "user"), 0o700),
		os.WriteFile(filepath.Join(profile, "user", "registrymodifications.xcu"), officeProfile, 0o600),
		os.WriteFile(input, document, 0o600),
	)
	if err != nil {
		return nil, err
	}

	ctx, cancel := context.WithTimeout(ctx, convertTimeout)
	defer cancel()
	// Not the agents' environment: a document can quote variables, and those hold API keys.
	bare := hosts.Local([]string{"HOME=" + scratch, "TMPDIR=" + scratch, "PATH=" + o.host.Getenv("PATH")})
	cmd := bare.Interactive(ctx, hosts.Command{Dir: scratch, Argv: []string{
		program, "-env:UserInstallation=" + (&url.URL{Scheme: "file", Path: profile}).String(), "--headless", "--norestore",
		"--infilter=" + importFilter(name), "--convert-to", "pdf", "--outdir", scratch, input,
	}})
	// soffice is a launcher, whose child does the work.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	runErr := cmd.Run()
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return nil, api.Errorf(api.CodeUnavailable, "LibreOffice didn't finish within a minute.")
	}
	pdf, err := os.ReadFile(filepath.Join(scratch, "document.pdf")) //nolint:gosec // a fixed name in our own folder
	if runErr != nil || err != nil {
		return nil, api.Errorf(api.CodeUnavailable, "LibreOffice couldn't convert this. It may be damaged or locked, or need a part of LibreOffice that isn't installed.")
	}
	return pdf, nil
}

func readDocument(ctx context.Context, root Root, name string) ([]byte, error) {
	content, size, err := root.open(ctx, name)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	if size > api.MaxOfficeBytes {
		return nil, api.Errorf(api.CodeTooLarge, "A document can be previewed only up to %d MB.", api.MaxOfficeBytes>>20)
	}
	return io.ReadAll(io.LimitReader(content, size))
}
