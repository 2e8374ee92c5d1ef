// The compiler accepts functions without a body only in a package that has an assembly
// file. This is the one for builds that have no other, in which none of them is called.
