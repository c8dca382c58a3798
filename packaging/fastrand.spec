# `make rpm` builds this, and defines fastrand_version. The scripts use no macro of a distribution's.
Name:           fastrand
Version:        %{fastrand_version}
Release:        1%{?dist}
Summary:        Fast, secure random bytes, numbers and identifiers
License:        MIT AND (GPL-2.0-only OR MIT)
Source0:        fastrand-%{version}.tar.gz
ExclusiveArch:  x86_64 aarch64

BuildRequires:  gcc, make, scdoc, gmp-devel
BuildRequires:  pkgconfig(jansson), pkgconfig(libcrypto), pkgconfig(libmicrohttpd)
BuildRequires:  pkgconfig(libsystemd), pkgconfig(liburing)
# The command loads GMP on first use, where no scan of the program can see it.
Requires:       libgmp.so.10()(64bit)

# The folder has an empty 32-bit library, so that the loader has nothing to say in a 32-bit program.
%global __requires_exclude_from ^%{_prefix}/lib/fastrand/preload-i
%global __provides_exclude_from ^%{_prefix}/lib/fastrand/
%global _lto_cflags %{nil}
%global debug_package %{nil}
%global units %{_prefix}/lib/systemd/system
%global folders PREFIX=%{_prefix} SBINDIR=%{_sbindir} LIBDIR=%{_libdir} MANDIR=%{_mandir}

%description
The command writes secure random bytes, numbers, passwords and UUIDs, shuffles
and samples lines, fills and verifies disks, and speeds up installed programs.
It works without the kernel module and the daemon.

%package dkms
Summary:        Source of the kernel module for /dev/fastrand
License:        GPL-2.0-only
BuildArch:      noarch
Requires:       dkms, gcc, make, kmod, openssl
Requires(post): dkms
Requires(preun): dkms

%description dkms
DKMS builds and signs the module for every kernel, from Linux 5.10 on, whose
headers are installed.

%package -n fastrandd
Summary:        Entropy feeder and statistics daemon for /dev/fastrand
Requires:       fastrand-dkms >= %{version}
Requires(post): systemd

%description -n fastrandd
The daemon tests entropy from the CPU, hardware generators and files, feeds it
to the module, and serves statistics as JSON and for Prometheus.

%package -n libfastrand
Summary:        Secure random bytes without a system call

%description -n libfastrand
The library gives each thread a cryptographic generator that is seeded by the
kernel and safe across fork. It works with or without the module.

%package -n libfastrand-devel
Summary:        Development files for libfastrand
Requires:       libfastrand%{?_isa} = %{version}-%{release}

%description -n libfastrand-devel
The headers, static library, pkg-config and CMake files, and manual pages.

%prep
%autosetup

%build
%set_build_flags
%make_build products

%install
%set_build_flags
make install DESTDIR=%{buildroot} %{folders}
cd %{buildroot}
%{__strip} .%{_bindir}/* .%{_sbindir}/* .%{_libdir}/*.so.0 .%{_prefix}/lib/fastrand/*fastrand*.so

%check
build/fastrand selftest

# A module that cannot be built yet fails no installation: `fastrand status` says what it lacks.
%post dkms
dkms add fastrand/%{version} --rpm_safe_upgrade || :
dkms install --force fastrand/%{version} || :
if [ -d /run/systemd/system ]; then
%include %{_sourcedir}/load-module.sh
fi

%preun dkms
dkms remove fastrand/%{version} --all --rpm_safe_upgrade || :
if [ "$1" = 0 ] && [ -d /run/systemd/system ]; then
%include %{_sourcedir}/unload-module.sh
fi

%post -n fastrandd
systemd-sysusers fastrand.conf || :
if [ -S /run/udev/control ]; then
	# udev may have read the rule before its group existed, and rereads only what has changed.
	touch -c %{_prefix}/lib/udev/rules.d/60-fastrand.rules
	udevadm control --reload || :
fi
if [ -d /run/systemd/system ]; then
	systemctl daemon-reload || :
	systemctl try-restart fastrandd.service || :
fi

%preun -n fastrandd
if [ "$1" = 0 ]; then
	systemctl disable fastrandd.service || :
	[ ! -d /run/systemd/system ] || systemctl stop fastrandd.service || :
fi

%post -n libfastrand -p /sbin/ldconfig
%postun -n libfastrand -p /sbin/ldconfig

%files
%license LICENSE LICENSES
%{_bindir}/fastrand
%{_prefix}/lib/fastrand
%{_datadir}/bash-completion/completions/fastrand
%{_mandir}/man[17]/*

%files dkms
%{_prefix}/lib/modules-load.d/fastrand.conf
%{_usrsrc}/fastrand-%{version}
%{_mandir}/man4/*

%files -n fastrandd
%dir %{_sysconfdir}/fastrand
%config(noreplace) %{_sysconfdir}/fastrand/fastrandd.conf
%{_sbindir}/fastrandd
%{units}/fastrand*
%{_prefix}/lib/sysusers.d/fastrand.conf
%{_prefix}/lib/udev/rules.d/60-fastrand.rules
%{_mandir}/man[58]/*

%files -n libfastrand
%license LICENSE LICENSES
%{_libdir}/libfastrand.so.0

%files -n libfastrand-devel
%{_includedir}/fastrand*
%{_libdir}/cmake/fastrand
%{_libdir}/libfastrand.a
%{_libdir}/libfastrand.so
%{_libdir}/pkgconfig/fastrand.pc
%{_mandir}/man3/*
