/**
 * What is done ahead of time for a fast start. Rehearsals are scripted runs that load the classes
 * of a typical start, so that the launcher can put them in a start-up archive.
 */
@NullMarked
package dev.lungo.cli.warmup;

import org.jspecify.annotations.NullMarked;
