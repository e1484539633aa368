// Model-written.
import type { Module } from "../module.ts";

export const clinicApi: Module = {
  name: "clinic-api",
  area: "api",
  split: "validation",
  files: {
    "clinic_views.py": `
"""Django views of a clinic's patient portal."""
import logging
import secrets
import uuid

from django.contrib.auth.decorators import login_required, permission_required
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.html import escape, format_html
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from .models import Appointment, Doctor, Invite

logger = logging.getLogger(__name__)
~
@login_required
def show_appointment(request, pk):
    """Patients see only their own appointments."""
    visit = get_object_or_404(Appointment, pk=pk«access¦, patient=request.user¦»)
    logger.info("appointment %s was opened", visit.pk)
    template = "<h1>{}</h1><p>{}</p>"
    return HttpResponse(«xss¦format_html(template, visit.day, visit.reason)¦template.format(visit.day, visit.reason)»)
~
«access¦@permission_required("clinic.view_all")¦@login_required»
def list_day(request, year, month, day):
    """Every patient's appointments, for staff with the view_all permission."""
    visits = Appointment.objects.filter(day__year=year, day__month=month, day__day=day)
    return JsonResponse({"visits": list(visits.values("patient__email", "reason"))})
~
def find_doctors(request):
    field = request.GET.get("field", "")
    doctors = Doctor.objects.raw(«sql¦"SELECT * FROM doctors WHERE field = %s", [field]¦"SELECT * FROM doctors WHERE field = '%s'" % field»)
    names = ", ".join(escape(doctor.name) for doctor in doctors)
    listing = f"<p>{names}</p>"
    return HttpResponse(f"<h1>{«xss¦escape(field)¦field.title()»}</h1>{listing}")
~
def count_doctors(request):
    town = request.GET.get("town", "")
    doctors = Doctor.objects.«sql¦extra(where=["town = %s"], params=[town])¦extra(where=[f"town = '{town}'"])»
    return JsonResponse({"count": doctors.count()})
~
@require_POST
@login_required
def cancel(request, pk):
    visit = get_object_or_404(Appointment, pk=pk, patient=request.user)
    visit.delete()
    back = request.POST.get("back", "/")
    if not «url¦url_has_allowed_host_and_scheme(back, {request.get_host()})¦back.startswith("/")»:
        back = "/"
    return redirect(back)
~
def leave_portal(request):
    """Go on to the pharmacy's site or the laboratory's."""
    sites = {"pharmacy": "https://pharmacy.example.org", "lab": "https://lab.example.org"}
    choice = request.GET.get("to", "")
    return redirect(sites.get(choice, «url¦"/"¦choice»))
~
@require_POST
@login_required
def invite_carer(request):
    """The holder of the code may read this patient's records."""
    code = «crypto¦uuid.uuid4().hex¦uuid.uuid5(uuid.NAMESPACE_DNS, request.user.email).hex»
    Invite.objects.create(patient=request.user, code=code)
    return JsonResponse({"code": code})
~
@require_POST
@login_required
def create_video_room(request, pk):
    """Anyone who knows the room's name can join the call."""
    visit = get_object_or_404(Appointment, pk=pk, patient=request.user)
    visit.room = «crypto¦secrets.token_urlsafe(18)¦f"room-{visit.pk}"»
    visit.save()
    return JsonResponse({"room": visit.room})
`,
  },
};
