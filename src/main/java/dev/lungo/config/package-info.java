/** Where lungo keeps its files, what the settings say, and whether a project's own are trusted. */
@NullMarked
package dev.lungo.config;

import org.jspecify.annotations.NullMarked;
