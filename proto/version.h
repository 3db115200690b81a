/* The versions that programs tell each other. SSDLAB_VERSION comes from the build. */
#pragma once

enum { AGENT_PROTOCOL_VERSION = 1 };
