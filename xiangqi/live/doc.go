// Package live shows a [table.Table] in a browser, where people watch the game,
// correct it, ask an engine about it and take it home.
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
