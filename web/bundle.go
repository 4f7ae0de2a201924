package web

import (
	"fmt"
	"io/fs"
	"path"
	"strings"

	esbuild "github.com/evanw/esbuild/pkg/api"
)

// bundle joins and minifies the client's modules and style sheets, so that a first visit takes few
// requests and building needs only Go. It gives the results by their paths, which are those of the entries.
func bundle(files fs.FS, entries []string) (map[string][]byte, error) {
	result := esbuild.Build(esbuild.BuildOptions{
		EntryPoints: entries, Outbase: ".", Outdir: "bundled", Plugins: []esbuild.Plugin{readFrom(files)},
		Bundle: true, Format: esbuild.FormatESModule, Target: esbuild.ES2022, Charset: esbuild.CharsetUTF8,
		MinifyWhitespace: true, MinifyIdentifiers: true, MinifySyntax: true, Sourcemap: esbuild.SourceMapLinked,
	})
	if len(result.Errors) > 0 {
		return nil, fmt.Errorf("bundle the client: %s", esbuild.FormatMessages(result.Errors, esbuild.FormatMessagesOptions{})[0])
	}
	bundled := map[string][]byte{}
	for _, file := range result.OutputFiles {
		// esbuild names its results as if it had written them under the working directory.
		written := strings.ReplaceAll(file.Path, `\`, "/")
		bundled[written[strings.LastIndex(written, "/bundled/")+len("/bundled/"):]] = file.Contents
	}
	return bundled, nil
}

// readFrom has esbuild read from files, and never from the disk.
func readFrom(files fs.FS) esbuild.Plugin {
	const namespace = "static"
	loaders := map[string]esbuild.Loader{".js": esbuild.LoaderJS, ".css": esbuild.LoaderCSS}
	return esbuild.Plugin{Name: namespace, Setup: func(build esbuild.PluginBuild) {
		build.OnResolve(esbuild.OnResolveOptions{Filter: "."}, func(asked esbuild.OnResolveArgs) (esbuild.OnResolveResult, error) {
			return esbuild.OnResolveResult{Path: path.Join(path.Dir(asked.Importer), asked.Path), Namespace: namespace}, nil
		})
		build.OnLoad(esbuild.OnLoadOptions{Filter: "."}, func(asked esbuild.OnLoadArgs) (esbuild.OnLoadResult, error) {
			source, err := fs.ReadFile(files, asked.Path)
			return esbuild.OnLoadResult{Contents: new(string(source)), Loader: loaders[path.Ext(asked.Path)]}, err
		})
	}}
}
