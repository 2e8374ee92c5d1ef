// Package live shows an [archive.Archive] and any number of boards, each a [table.Table], in
// a browser. There people watch the games, mend them, ask an engine about them and take them home.
//
// [Open] returns a [Server], which is an [net/http.Handler] for the page and for its
// HTTP interface. Frames come from the program, through [Server.Feed], or from the
// camera of a browser. The page is embedded and loads nothing from elsewhere. Its
// addresses are relative, so it may be mounted under a prefix that ends in a slash.
//
// A Server answers only requests that name this machine and come from its own page or
// from no page at all. Before other machines may reach it, give it the tokens of
// [LoadCredentials] and serve it over TLS.
//
// A Server is safe for concurrent use. The routes and their limits are in docs/page.md.
package live
